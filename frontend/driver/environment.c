/* The search path and macros follow gcc's, since headers and build scripts count on them. */
#include "driver/environment.h"

#include "driver/platform.h"

#include <sys/stat.h>

typedef struct {
    List(IncludeFolder) folders;
    List(struct stat) identities;
} SearchPath;

/* A folder that is missing, or is on the path already, would only cost failed searches and confuse #include_next. A
 * system folder keeps its own place and status even if -I names it too. */
static void add_folders(Command *command, SearchPath *path, const TextList *names, IncludeFolder folder)
{
    Arena *arena = &command->arena;
    for (uint32_t i = 0; i < names->count; i++) {
        struct stat identity;
        folder.path = names->items[i];
        if (*folder.path == '=' && *command->system_root)
            folder.path = arena_format(arena, "%s%s", command->system_root, folder.path + 1);
        bool is_new = stat(folder.path, &identity) == 0 && S_ISDIR(identity.st_mode);
        for (uint32_t j = 0; is_new && j < path->folders.count; j++) {
            IncludeFolder *old = &path->folders.items[j];
            if (!old->path || old->is_for_quotes_only || path->identities.items[j].st_ino != identity.st_ino ||
                path->identities.items[j].st_dev != identity.st_dev)
                continue;
            is_new = folder.is_system && !old->is_system;
            if (is_new)
                old->path = NULL;
        }
        if (is_new) {
            list_push(arena, &path->folders, folder);
            list_push(arena, &path->identities, identity);
        }
    }
}

static void choose_folders(Command *command)
{
    Arena *arena = &command->arena;
    TextList *system = &command->system_folders;
    add_path_variable(arena, &command->user_folders, "CPATH");
    add_path_variable(arena, system, "C_INCLUDE_PATH");
    if (!command->has_no_standard_folders) {
        const Platform *platform = platform_of(command);
        const char *runtime = runtime_folder(arena);
        list_push(arena, system, arena_format(arena, "%s/include", runtime));
        if (platform->runtime_headers)
            list_push(arena, system, arena_format(arena, "%s/%s", runtime, platform->runtime_headers));
        add_system_folders(command, system, platform->system_headers);
    }
    add_all(arena, system, &command->late_folders);

    SearchPath path = {0};
    add_folders(command, &path, &command->quote_folders, (IncludeFolder){.is_for_quotes_only = true});
    add_folders(command, &path, &command->user_folders, (IncludeFolder){0});
    add_folders(command, &path, system, (IncludeFolder){.is_system = true});
    for (uint32_t i = 0; i < path.folders.count; i++)
        if (path.folders.items[i].path)
            path.folders.items[command->preprocess.folder_count++] = path.folders.items[i];
    command->preprocess.folders = path.folders.items;
}

static void define_if(Output *out, bool condition, const char *definition)
{
    if (!condition)
        return;
    write_text(out, "#define ");
    write_text(out, definition);
    write_char(out, '\n');
}

static void write_option_macros(Output *out, const Command *command)
{
    const Platform *platform = platform_of(command);
    write_text(out, platform->macros);
    write_text(out, command->preprocess.standard.is_strict ? "" : platform->gnu_macros);
    define_if(out, true, command->is_freestanding ? "__STDC_HOSTED__ 0" : "__STDC_HOSTED__ 1");
    define_if(out, command->uses_threads, "_REENTRANT 1");
    const Options *options = &command->options;
    define_if(out, true, command->dialect.uses_gnu89_inline ? "__GNUC_GNU_INLINE__ 1" : "__GNUC_STDC_INLINE__ 1");
    define_if(out, true, options->optimisation_level > 0 ? "__OPTIMIZE__ 1" : "__NO_INLINE__ 1");
    define_if(out, options->optimises_for_size, "__OPTIMIZE_SIZE__ 1");
    define_if(out, true, "__FINITE_MATH_ONLY__ 0");
    define_if(out, !options->sets_math_errno, "__NO_MATH_ERRNO__ 1");
    define_if(out, options->code_model != CODE_ABSOLUTE, "__PIC__ 2\n#define __pic__ 2");
    define_if(out, options->code_model == CODE_PIE, "__PIE__ 2\n#define __pie__ 2");
    define_if(out, options->stack_protection == PROTECT_CHARACTER_ARRAYS, "__SSP__ 1");
    define_if(out, options->stack_protection == PROTECT_ALL, "__SSP_ALL__ 2");
    define_if(out, options->stack_protection == PROTECT_STRONG, "__SSP_STRONG__ 3");
    if (options->flow_protection)
        write_format(out, "#define __CET__ %u\n", options->flow_protection);
    for (uint32_t i = 0; i < command->target->feature_count; i++)
        if (options->features >> i & 1 && command->target->features[i].macro)
            write_format(out, "#define %s 1\n", command->target->features[i].macro);
    write_text(out, command->target->prelude);
}

static const char *take_text(Arena *arena, Output *out)
{
    const char *text = arena_string(arena, output_text(out), out->length);
    output_free(out);
    return text;
}

/* NULL if there are none. */
static const char *join_lines(Arena *arena, const TextList *lines)
{
    Output text = {0};
    for (uint32_t i = 0; i < lines->count; i++)
        write_text(&text, lines->items[i]);
    return lines->count ? take_text(arena, &text) : NULL;
}

void prepare_preprocessing(Command *command)
{
    choose_folders(command);
    Output text = {0};
    write_option_macros(&text, command);
    command->preprocess.predefined = take_text(&command->arena, &text);
    command->preprocess.definitions = join_lines(&command->arena, &command->definitions);
    command->preprocess.macro_includes = join_lines(&command->arena, &command->macro_includes);
    command->preprocess.forced_includes = join_lines(&command->arena, &command->forced_includes);
    command->preprocess.has_x87_long_double = command->target->long_double == TYPE_F80;
}
