/* Every option and its effect. Spellings are gcc's, or clang's where gcc has none. An option that is neither here nor
 * in the list of harmless hints is refused, since it might change what the program means. */
#include "driver/options.h"

#include "driver/dependencies.h"
#include "passes/run.h"

#include <fnmatch.h>
#include <stdlib.h>

static void *field_of(const OptionUse *use) { return (char *)use->command + use->option->field; }

static void refuse_value(OptionUse *use, const char *expected)
{
    report_error(use->diagnostics, NO_POSITION, "'%s' takes %s, not '%s'", use->option->spelling, expected, use->value);
}

static void set_flag(OptionUse *use) { *(bool *)field_of(use) = !use->is_negated; }
static void clear_flag(OptionUse *use) { *(bool *)field_of(use) = use->is_negated; }
static void set_text(OptionUse *use) { *(const char **)field_of(use) = use->value; }
static void add_text(OptionUse *use) { list_push(&use->command->arena, (TextList *)field_of(use), use->value); }
static void ask_question(OptionUse *use) { use->command->question = use->word; }
static void ignore(OptionUse *use) { (void)use; }

static void set_number(OptionUse *use)
{
    char *end;
    unsigned long number = strtoul(use->value, &end, 10);
    if (*end || end == use->value || number > UINT32_MAX)
        refuse_value(use, "a number");
    *(uint32_t *)field_of(use) = (uint32_t)number;
}

/* The place of the value among choices that `|` separates, or -1 after an error. */
static int choose(OptionUse *use, const char *choices)
{
    int index = 0;
    for (const char *choice = choices;; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(use->value) && strncmp(choice, use->value, length) == 0)
            return index;
        if (!choice[length])
            break;
        choice += length + 1;
    }
    refuse_value(use, choices);
    return -1;
}

static TextList comma_separated(OptionUse *use)
{
    TextList parts = {0};
    for (char *rest = arena_format(&use->command->arena, "%s", use->value); rest;)
        list_push(&use->command->arena, &parts, strsep(&rest, ","));
    return parts;
}

static void set_language(OptionUse *use)
{
    int index = choose(use, "none|c|c-header|cpp-output|ir|assembler-with-cpp|assembler");
    use->language = index < 0 ? LANGUAGE_BY_SUFFIX : (Language)index;
}

static void set_standard(OptionUse *use)
{
    static const struct {
        const char *pattern;
        unsigned year;
    } years[] = {{"@(89|90|1990|199409)", 1989},
                 {"@(99|9x|1999)", 1999},
                 {"@(11|1x|2011)", 2011},
                 {"?(20)1[78]", 2017},
                 {"@(23|2x|2024)", 2023}};
    const char *name = use->option->form == FORM_FLAG ? "c89" : use->value;
    for (size_t i = 0; i < COUNT_OF(years); i++) {
        if (fnmatch(arena_format(&use->command->arena, "@(c|gnu|iso9899:)%s", years[i].pattern), name, FNM_EXTMATCH))
            continue;
        use->command->preprocess.standard = (Standard){years[i].year, name[0] != 'g'};
        return;
    }
    refuse_value(use, "c89, c99, c11, c17, c23 or a gnu form of one");
}

/* As in gcc, a definition ends at a newline. The closing comment keeps a last backslash from joining two lines. */
static void add_definition(OptionUse *use, const char *text, bool is_removal)
{
    int length = (int)strcspn(text, "\r\n"), name_length = (int)strcspn(text, "=\r\n");
    const char *value = is_removal ? "" : name_length == length ? "1" : text + name_length + 1;
    const char *line =
        arena_format(&use->command->arena, "#%s %.*s %.*s%s\n", is_removal ? "undef" : "define", name_length, text,
                     (int)strcspn(value, "\r\n"), value, strchr(value, '\\') ? "/**/" : "");
    list_push(&use->command->arena, &use->command->definitions, line);
}

static void define_or_remove(OptionUse *use) { add_definition(use, use->value, use->word[1] == 'U'); }

static void force_include(OptionUse *use)
{
    if (strpbrk(use->value, "\"\r\n"))
        refuse_value(use, "a path with no quote or newline");
    use->value = arena_format(&use->command->arena, "#include \"%s\"\n", use->value);
    add_text(use);
}

static void map_prefix(OptionUse *use)
{
    Arena *arena = &use->command->arena;
    const char *equals = strrchr(use->value, '=');
    if (!equals) {
        refuse_value(use, "OLD=NEW");
        return;
    }
    PathMap map = {arena_string(arena, use->value, (size_t)(equals - use->value)), equals + 1,
                   use->command->preprocess.path_maps};
    use->command->preprocess.path_maps = arena_copy(arena, &map, sizeof map);
}

static void list_dependencies(OptionUse *use)
{
    set_flag(use);
    use->command->dependencies.omits_system_headers = use->word[2] == 'M';
}

static void add_quoted_target(OptionUse *use)
{
    use->value = quote_for_make(&use->command->arena, use->value);
    add_text(use);
}

/* The forms that kbuild and distributions' flags use. */
static void pass_to_preprocessor(OptionUse *use)
{
    TextList parts = comma_separated(use);
    for (uint32_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (strncmp(part, "-D", 2) == 0 || strncmp(part, "-U", 2) == 0) {
            add_definition(use, part + 2, part[1] == 'U');
        } else if (fnmatch("-M?(M)D", part, FNM_EXTMATCH) == 0 && i + 1 < parts.count) {
            use->command->dependencies.accompanies_output = true;
            use->command->dependencies.omits_system_headers = part[2] == 'M';
            use->command->dependencies.path = parts.items[++i];
        } else {
            refuse_value(use, "-D, -U, -MD,FILE or -MMD,FILE");
        }
    }
}

static void add_comma_separated(OptionUse *use)
{
    TextList parts = comma_separated(use);
    add_all(&use->command->arena, field_of(use), &parts);
}

static void add_linker_word(OptionUse *use, const char *word)
{
    list_push(&use->command->arena, &use->command->inputs, (Input){word, LANGUAGE_LINKER_OPTION});
}

static void pass_value_to_linker(OptionUse *use) { add_linker_word(use, use->value); }
static void export_symbols(OptionUse *use) { add_linker_word(use, "--export-dynamic"); }

static void pass_option_to_linker(OptionUse *use)
{
    add_linker_word(use, arena_format(&use->command->arena, "%s%s", use->option->spelling, use->value));
}

/* The symbol must stand apart, since a word such as -undef means something else. */
static void pass_symbol_to_linker(OptionUse *use)
{
    if (strcmp(use->word, use->option->spelling) != 0)
        report_error(use->diagnostics, NO_POSITION, "unsupported option '%s'", use->word);
    add_linker_word(use, use->word);
    add_linker_word(use, use->value);
}

static void pass_list_to_linker(OptionUse *use)
{
    TextList parts = comma_separated(use);
    for (uint32_t i = 0; i < parts.count; i++)
        add_linker_word(use, parts.items[i]);
}

static void choose_linker(OptionUse *use)
{
    choose(use, "bfd|gold|lld|mold");
    set_text(use);
}

static void omit_standard_libraries(OptionUse *use)
{
    use->command->link.has_no_start_files = use->command->link.has_no_default_libraries = true;
}

static void permit_old_code(OptionUse *use)
{
    add_words(&use->command->arena, &use->command->warning_options,
              "no-error=implicit-int no-error=implicit-function-declaration no-error=int-conversion "
              "no-error=incompatible-pointer-types no-error=return-mismatch");
}

static void stop_at_first_error(OptionUse *use) { use->command->error_limit = 1; }

static void set_colour(OptionUse *use)
{
    int choice = choose(use, "never|always|auto");
    use->command->insists_on_colour = choice == 1;
    if (choice < 2)
        use->command->uses_colour = choice == 1;
}

static void set_optimisation(OptionUse *use)
{
    Options *options = &use->command->options;
    if (fnmatch("@([3-9]|[1-9]+([0-9]))", use->value, FNM_EXTMATCH) == 0)
        use->value = "2";
    int choice = choose(use, "0||1|g|s|z|2|fast");
    options->optimisation_level = choice <= 0 ? 0 : choice <= 3 ? 1 : 2;
    options->optimises_for_size = choice == 4 || choice == 5;
}

static void set_debugging(OptionUse *use)
{
    if (fnmatch("?(gdb)?([0-3])", use->value, FNM_EXTMATCH) == 0 ||
        fnmatch("@(dwarf*|line-tables-only|mlt)", use->value, FNM_EXTMATCH) == 0)
        use->command->options.has_line_tables = !strchr(use->value, '0');
}

static void set_code_model(OptionUse *use)
{
    CodeModel *model = &use->command->options.code_model, named = (CodeModel)use->option->field;
    if (!use->is_negated || *model <= named)
        *model = use->is_negated ? CODE_ABSOLUTE : named;
}

static void set_protection(OptionUse *use)
{
    use->command->options.stack_protection = use->is_negated ? PROTECT_NONE : (StackProtection)use->option->field;
}

static void set_visibility(OptionUse *use)
{
    int choice = choose(use, "default|protected|hidden|internal");
    use->command->options.default_visibility = choice <= 0   ? VISIBILITY_DEFAULT
                                               : choice == 1 ? VISIBILITY_PROTECTED
                                                             : VISIBILITY_HIDDEN;
}

/* "on" would allow fusing only within one expression, and fusing nothing meets that too. */
static void set_contraction(OptionUse *use)
{
    use->command->options.contracts_floats = choose(use, "fast|on|off") == 0;
}

/* Of all that -ffast-math allows, mcc takes only these two liberties. */
static void relax_floats(OptionUse *use)
{
    use->command->options.contracts_floats = !use->is_negated;
    use->command->options.sets_math_errno = use->is_negated;
}

static void set_freestanding(OptionUse *use)
{
    set_flag(use);
    use->command->options.has_builtins = use->is_negated;
}

static void forget_builtins(OptionUse *use) { use->command->options.has_builtins = false; }

static void add_feature_switch(OptionUse *use)
{
    if (!is_ignored_option(use->word))
        add_text(use);
}

static void switch_all_of_sse4(OptionUse *use)
{
    use->value = use->is_negated ? "no-sse4.1" : "sse4.2";
    add_text(use);
}

static void add_pass_names(OptionUse *use)
{
    const char **list = field_of(use);
    bool disables = list == &use->command->options.disabled_passes;
    TextList names = comma_separated(use);
    for (uint32_t i = 0; i < names.count; i++)
        if (!is_pass_name(names.items[i], disables))
            report_error(use->diagnostics, NO_POSITION,
                         is_pass_name(names.items[i], false)
                             ? "the pass '%s' cannot be switched off"
                             : "there is no pass '%s'; -ftime-report lists those that run",
                         names.items[i]);
    *list = arena_format(&use->command->arena, "%s%s,", *list ? *list : "", use->value);
}

static void disable_passes(OptionUse *use, const char *names)
{
    use->value = names;
    add_pass_names(use);
}

static void forbid_inlining(OptionUse *use) { disable_passes(use, "inline"); }
static void forbid_tail_calls(OptionUse *use) { disable_passes(use, "tail-calls,tail-recursion"); }

static void set_flow_protection(OptionUse *use)
{
    int choice = choose(use, "none|branch|return|full");
    use->command->options.flow_protection = choice < 0 ? 0 : choice;
}

static void protect_flow(OptionUse *use)
{
    use->command->options.flow_protection = use->is_negated ? 0 : PROTECT_BRANCHES | PROTECT_RETURNS;
}

static void set_explaining(OptionUse *use)
{
    ReportRequest *request = &use->command->report;
    bool *details[] = {&request->shows_routine, &request->shows_missed, &request->writes_json};
    TextList words = use->option->form == FORM_FLAG ? (TextList){0} : comma_separated(use);
    request->explains = true;
    for (uint32_t i = 0; i < words.count; i++) {
        use->value = words.items[i];
        int choice = choose(use, "all|missed|json");
        if (choice >= 0)
            *details[choice] = true;
    }
}

static void add_column(OptionUse *use)
{
    add_text(use);
    use->command->report.compares = true;
}

/* clang-format off */
#define HEADING(text) {.help = text}
#define AT(field) offsetof(Command, field)
const Option option_table[] = {
    HEADING("What to make"),
    {"-o", FORM_VALUE, set_text, AT(output_path), "FILE", "Write to FILE; - is the standard output"},
    {"-c", FORM_FLAG, set_flag, AT(stops_at_object), NULL, "Make an object file, and do not link"},
    {"-S", FORM_FLAG, set_flag, AT(stops_at_assembly), NULL, "Make assembly"},
    {"-emit-llvm", FORM_FLAG, set_flag, AT(emits_ir), NULL, "With -S, write the IR, which is a subset of LLVM's"},
    {"-E", FORM_FLAG, set_flag, AT(stops_at_preprocessing), NULL, "Only preprocess"},
    {"-fsyntax-only", FORM_FLAG, set_flag, AT(stops_at_syntax), NULL, "Only check the source"},
    {"-x", FORM_VALUE, set_language, 0, "LANGUAGE", "Read later files as c, cpp-output, ir, assembler, assembler-with-cpp"},
    {"-v", FORM_FLAG, set_flag, AT(is_verbose), NULL, "Show the search path and the programs that are run"},
    {"--verbose", FORM_FLAG, set_flag, AT(is_verbose), NULL, NULL},
    {"--help", FORM_FLAG, ask_question, 0, NULL, "Show this text"},
    {"--version", FORM_FLAG, ask_question, 0, NULL, "Show the version"},
    {"-dumpversion", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-dumpfullversion", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-dumpmachine", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-print-search-dirs", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-print-sysroot", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-print-libgcc-file-name", FORM_FLAG, ask_question, 0, NULL, NULL},
    {"-print-prog-name=", FORM_JOINED, ask_question, 0, NULL, NULL},
    {"-print-file-name=", FORM_JOINED, ask_question, 0, NULL, NULL},

    HEADING("Target"),
    {"--target=", FORM_JOINED, set_text, AT(target_name), "NAME", "x86_64 (the default), or amdgpu (amdgcn-amd-amdhsa)"},
    {"-target", FORM_VALUE, set_text, AT(target_name), NULL, NULL},
    {"-march=", FORM_JOINED, set_text, AT(options.processor), "NAME", "x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or native"},
    {"-mcpu=", FORM_JOINED, set_text, AT(options.processor), "NAME", "gfx942 or gfx950"},
    {"--sysroot=", FORM_JOINED, set_text, AT(system_root), "FOLDER", "Take the system's headers and libraries from under FOLDER"},
    {"--sysroot", FORM_VALUE, set_text, AT(system_root), NULL, NULL},
    {"-m", FORM_JOINED, add_feature_switch, AT(feature_switches), "[no-]FEATURE", "Switch one feature, such as avx2, on or off"},
    {"-msse4", FORM_SWITCH, switch_all_of_sse4, AT(feature_switches), NULL, NULL},

    HEADING("Code"),
    {"-O", FORM_JOINED, set_optimisation, 0, "LEVEL", "0 (the default), 1, 2 or s; 3 is 2"},
    {"-g", FORM_JOINED, set_debugging, 0, "", "Add line tables for debuggers"},
    {"-fPIC", FORM_SWITCH, set_code_model, CODE_PIC, NULL, "Make code for a shared library"},
    {"-fpic", FORM_SWITCH, set_code_model, CODE_PIC, NULL, NULL},
    {"-fPIE", FORM_SWITCH, set_code_model, CODE_PIE, NULL, "Make position-independent code (the default)"},
    {"-fpie", FORM_SWITCH, set_code_model, CODE_PIE, NULL, NULL},
    {"-fvisibility=", FORM_JOINED, set_visibility, 0, "KIND", "default, protected or hidden"},
    {"-fcommon", FORM_SWITCH, set_flag, AT(options.has_common_symbols), NULL, "Let the linker merge tentative definitions"},
    {"-ffunction-sections", FORM_SWITCH, set_flag, AT(options.has_function_sections), NULL, "Give each function a section"},
    {"-fdata-sections", FORM_SWITCH, set_flag, AT(options.has_data_sections), NULL, "Give each variable a section"},
    {"-fno-omit-frame-pointer", FORM_SWITCH, set_flag, AT(options.keeps_frame_pointer), NULL, "Keep a frame pointer"},
    {"-fno-inline", FORM_FLAG, forbid_inlining, AT(options.disabled_passes), NULL, "Inline only what is always_inline"},
    {"-fno-optimize-sibling-calls", FORM_FLAG, forbid_tail_calls, AT(options.disabled_passes), NULL, "Keep the frame of every caller"},
    {"-fstack-protector", FORM_SWITCH, set_protection, PROTECT_CHARACTER_ARRAYS, "[-strong|-all]", "Detect overruns of stack frames"},
    {"-fstack-protector-strong", FORM_SWITCH, set_protection, PROTECT_STRONG, NULL, NULL},
    {"-fstack-protector-all", FORM_SWITCH, set_protection, PROTECT_ALL, NULL, NULL},
    {"-fstack-clash-protection", FORM_SWITCH, set_flag, AT(options.probes_stack), NULL, "Touch each page as the stack grows"},
    {"-fcf-protection", FORM_SWITCH, protect_flow, 0, "[=KIND]", "Suit the code to Intel CET: full, branch, return or none"},
    {"-fcf-protection=", FORM_JOINED, set_flow_protection, 0, NULL, NULL},
    {"-fverbose-asm", FORM_SWITCH, set_flag, AT(options.has_verbose_assembly), NULL, "Put source lines and rule names in the assembly"},

    HEADING("Language"),
    {"-std=", FORM_JOINED, set_standard, 0, "STANDARD", "c89, c99, c11, c17, c23 or a gnu form; the default is gnu17"},
    {"--std=", FORM_JOINED, set_standard, 0, NULL, NULL},
    {"-ansi", FORM_FLAG, set_standard, 0, NULL, NULL},
    {"-ffreestanding", FORM_SWITCH, set_freestanding, AT(is_freestanding), NULL, "Assume no C library"},
    {"-fno-builtin", FORM_SWITCH, clear_flag, AT(options.has_builtins), NULL, "Assume nothing about library functions"},
    {"-fno-builtin-", FORM_JOINED, forget_builtins, 0, NULL, NULL},
    {"-fno-tree-loop-distribute-patterns", FORM_FLAG, forget_builtins, 0, NULL, NULL},
    {"-fwrapv", FORM_SWITCH, set_flag, AT(options.wraps_signed_overflow), NULL, "Let signed arithmetic wrap"},
    {"-fno-strict-overflow", FORM_SWITCH, set_flag, AT(options.wraps_signed_overflow), NULL, NULL},
    {"-fno-strict-aliasing", FORM_SWITCH, clear_flag, AT(options.has_strict_aliasing), NULL, "Let pointers of any two types overlap"},
    {"-funsigned-char", FORM_SWITCH, set_flag, AT(preprocess.has_unsigned_char), NULL, "Make plain char unsigned"},
    {"-fsigned-char", FORM_SWITCH, clear_flag, AT(preprocess.has_unsigned_char), NULL, NULL},
    {"-fexceptions", FORM_SWITCH, set_flag, AT(dialect.has_exceptions), NULL, "Let exceptions pass, and refuse cleanups, which they would skip"},
    {"-fgnu89-inline", FORM_SWITCH, set_flag, AT(dialect.uses_gnu89_inline), NULL, "Give inline its meaning from GNU C89"},
    {"-ffp-contract=", FORM_JOINED, set_contraction, 0, "WHEN", "fast fuses multiplies and adds; the default is off"},
    {"-fno-math-errno", FORM_SWITCH, clear_flag, AT(options.sets_math_errno), NULL, "Let sqrt and its kin leave errno alone"},
    {"-ffast-math", FORM_SWITCH, relax_floats, 0, NULL, "Both -ffp-contract=fast and -fno-math-errno"},

    HEADING("Preprocessor"),
    {"-D", FORM_VALUE, define_or_remove, 0, "NAME[=VALUE]", "Define a macro"},
    {"-U", FORM_VALUE, define_or_remove, 0, "NAME", "Remove a macro"},
    {"-I", FORM_VALUE, add_text, AT(user_folders), "FOLDER", "Search FOLDER for headers"},
    {"-iquote", FORM_VALUE, add_text, AT(quote_folders), "FOLDER", "Search it only for \"quoted\" headers"},
    {"-isystem", FORM_VALUE, add_text, AT(system_folders), "FOLDER", "Search it after -I, and give no warnings there"},
    {"-idirafter", FORM_VALUE, add_text, AT(late_folders), "FOLDER", "Search it last"},
    {"-nostdinc", FORM_FLAG, set_flag, AT(has_no_standard_folders), NULL, "Do not search the standard folders"},
    {"-include", FORM_VALUE, force_include, AT(forced_includes), "FILE", "Include FILE first"},
    {"-imacros", FORM_VALUE, force_include, AT(macro_includes), "FILE", "Take only the macros of FILE, before any -include"},
    {"-undef", FORM_FLAG, set_flag, AT(preprocess.has_only_standard_macros), NULL, "Predefine only the standard's macros"},
    {"-P", FORM_FLAG, set_flag, AT(has_no_line_markers), NULL, "With -E, write no line markers"},
    {"-dM", FORM_FLAG, set_flag, AT(dumps_macros), NULL, "With -E, write only the macros"},
    {"-dD", FORM_FLAG, set_flag, AT(keeps_definitions), NULL, "With -E, keep each #define and #undef"},
    {"-ffile-prefix-map=", FORM_JOINED, map_prefix, 0, "OLD=NEW", "Record paths that start with OLD as starting with NEW"},
    {"-fmacro-prefix-map=", FORM_JOINED, map_prefix, 0, NULL, NULL},
    {"-Wp,", FORM_JOINED, pass_to_preprocessor, 0, NULL, NULL},

    HEADING("Rules for make"),
    {"-M", FORM_FLAG, list_dependencies, AT(dependencies.replaces_output), NULL, "Only write a rule that lists the headers"},
    {"-MM", FORM_FLAG, list_dependencies, AT(dependencies.replaces_output), NULL, "The same, without system headers"},
    {"-MD", FORM_FLAG, list_dependencies, AT(dependencies.accompanies_output), NULL, "Compile, and write the rule to a .d file"},
    {"-MMD", FORM_FLAG, list_dependencies, AT(dependencies.accompanies_output), NULL, "The same, without system headers"},
    {"-MF", FORM_VALUE, set_text, AT(dependencies.path), "FILE", "Write the rule to FILE"},
    {"-MT", FORM_VALUE, add_text, AT(dependencies.targets), "TARGET", "Name the rule's target"},
    {"-MQ", FORM_VALUE, add_quoted_target, AT(dependencies.targets), "TARGET", "The same, quoted for make"},
    {"-MP", FORM_FLAG, set_flag, AT(dependencies.has_phony_rules), NULL, "Add an empty rule for each header"},
    {"-MG", FORM_FLAG, set_flag, AT(preprocess.allows_missing_headers), NULL, "With -M, list missing headers too"},

    HEADING("Diagnostics"),
    {"-w", FORM_FLAG, set_flag, AT(hides_warnings), NULL, "Give no warnings"},
    {"-Werror", FORM_SWITCH, set_flag, AT(warnings_are_errors), NULL, "Make warnings errors"},
    {"-W", FORM_JOINED, add_text, AT(warning_options), "[no-][error=]NAME", "Control one warning; unknown names are accepted"},
    {"-fpermissive", FORM_FLAG, permit_old_code, 0, NULL, "Only warn of implicit declarations and bad conversions"},
    {"-Wfatal-errors", FORM_FLAG, stop_at_first_error, 0, NULL, "Stop at the first error"},
    {"-ferror-limit=", FORM_JOINED, set_number, AT(error_limit), "N", "Stop after N errors (20); 0 is no limit"},
    {"-fmax-errors=", FORM_JOINED, set_number, AT(error_limit), NULL, NULL},
    {"-fdiagnostics-color=", FORM_JOINED, set_colour, 0, "WHEN", "never, always or auto"},
    {"-fdiagnostics-color", FORM_SWITCH, set_flag, AT(uses_colour), NULL, NULL},
    {"-fcolor-diagnostics", FORM_SWITCH, set_flag, AT(uses_colour), NULL, NULL},

    HEADING("Assembling and linking"),
    {"-l", FORM_VALUE, pass_option_to_linker, 0, "NAME", "Link with a library"},
    {"-L", FORM_VALUE, add_text, AT(link.folders), "FOLDER", "Search FOLDER for libraries"},
    {"-shared", FORM_FLAG, set_flag, AT(link.is_shared), NULL, "Make a shared library"},
    {"--shared", FORM_FLAG, set_flag, AT(link.is_shared), NULL, NULL},
    {"-static", FORM_FLAG, set_flag, AT(link.is_static), NULL, "Use no shared libraries"},
    {"--static", FORM_FLAG, set_flag, AT(link.is_static), NULL, NULL},
    {"-static-pie", FORM_FLAG, set_flag, AT(link.is_static_pie), NULL, NULL},
    {"-static-libgcc", FORM_FLAG, set_flag, AT(link.has_static_helpers), NULL, NULL},
    {"-no-pie", FORM_FLAG, set_flag, AT(link.is_position_dependent), NULL, "Link the program at a fixed address"},
    {"-pie", FORM_FLAG, clear_flag, AT(link.is_position_dependent), NULL, NULL},
    {"-r", FORM_FLAG, set_flag, AT(link.is_relocatable), NULL, "Join objects into one"},
    {"-pthread", FORM_FLAG, set_flag, AT(uses_threads), NULL, "Compile and link for POSIX threads"},
    {"-rdynamic", FORM_FLAG, export_symbols, 0, NULL, "Export every symbol of the program"},
    {"-s", FORM_FLAG, pass_value_to_linker, 0, NULL, "Strip the result"},
    {"-nostdlib", FORM_FLAG, omit_standard_libraries, 0, NULL, "Both -nostartfiles and -nodefaultlibs"},
    {"-nostartfiles", FORM_FLAG, set_flag, AT(link.has_no_start_files), NULL, NULL},
    {"-nodefaultlibs", FORM_FLAG, set_flag, AT(link.has_no_default_libraries), NULL, NULL},
    {"-fuse-ld=", FORM_JOINED, choose_linker, AT(link.linker), "NAME", "Link with ld.NAME"},
    {"-Wl,", FORM_JOINED, pass_list_to_linker, 0, "A,B", "Pass options to the linker"},
    {"-Xlinker", FORM_VALUE, pass_value_to_linker, 0, NULL, NULL},
    {"-z", FORM_VALUE, pass_option_to_linker, 0, NULL, NULL},
    {"-T", FORM_VALUE, pass_option_to_linker, 0, NULL, NULL},
    {"-u", FORM_VALUE, pass_symbol_to_linker, 0, NULL, NULL},
    {"-e", FORM_VALUE, pass_symbol_to_linker, 0, NULL, NULL},
    {"-Wa,", FORM_JOINED, add_comma_separated, AT(link.assembler_options), "A,B", "Pass options to the assembler"},
    {"-Xassembler", FORM_VALUE, add_text, AT(link.assembler_options), NULL, NULL},
    {"--param", FORM_VALUE, ignore, 0, NULL, NULL},

    HEADING("The combiner"),
    {"--explain", FORM_FLAG, set_explaining, 0, NULL, "Show the rules that fire; with -S or -c, on the standard error"},
    {"--explain=", FORM_JOINED, set_explaining, 0, "A,B", "Add routine rewrites (all) or stopped rules (missed), or write json"},
    {"--compare", FORM_FLAG, set_flag, AT(report.compares), NULL, "Show each target's assembly side by side; -o FILE.html makes a page"},
    {"--column=", FORM_JOINED, add_column, AT(columns), "WHAT", "Compare these instead: options, another compiler, or a .s file"},
    {"--function=", FORM_JOINED, set_text, AT(report.function_pattern), "PATTERN", "Report only on functions that match"},
    {"--rule=", FORM_JOINED, set_text, AT(report.rule_pattern), "PATTERN", "Report only on rules that match"},
    {"--stats", FORM_FLAG, set_flag, AT(report.counts_rules), NULL, "Count how often each rule fires"},
    {"--list-rules", FORM_FLAG, ask_question, 0, NULL, "List the target's rules"},
    {"-frules=", FORM_JOINED, add_text, AT(rule_files), "FILE", "Check the rules in FILE, and use them"},
    {"-fno-rule=", FORM_JOINED, add_comma_separated, AT(disabled_rules), "A,B", "Switch rules off"},
    {"-frule-limit=", FORM_JOINED, set_number, AT(rule_limit), "N", "Stop combining after N rewrites, to bisect a fault"},

    HEADING("Looking inside"),
    {"-fverify", FORM_SWITCH, set_flag, AT(options.verifies), NULL, "Check the IR after every pass, and the register allocation"},
    {"-fno-pass=", FORM_JOINED, add_pass_names, AT(options.disabled_passes), "A,B", "Switch passes off"},
    {"-fprint-after=", FORM_JOINED, add_pass_names, AT(options.printed_passes), "A,B", "Print the IR after those passes"},
    {"-ftime-report", FORM_SWITCH, set_flag, AT(reports_times), NULL, "Show the time that each pass takes"},
};

static const char *const ignored_options[] = {
    "-pipe", "?(-)-pedantic?(-errors)", "-m64", "-mtune=*", "-mfpmath=sse", "-mcmodel=small", "-masm=att", "-nogpulib",
    "-m?(no-)@(omit-leaf-frame-pointer|vzeroupper|prefer-vector-width=*|mmx|tls-dialect=*|avx256-split-*)",
    "-mno-@(sse4a|xop|fma4|3dnow|avx512er|avx512pf)", "-m@(accumulate-outgoing-args|inline-all-stringops|ieee-fp)",
    "-static-libstdc++", "-shared-libgcc", "-Qunused-arguments", "-no-canonical-prefixes",
    "-f?(no-)@(diagnostics-*|message-length=*|show-column|caret-diagnostics|ident|random-seed=*|pch-*|lto*|fat-lto-*)",
    "-f?(no-)@(unroll-*|peel-loops|tree-*|ipa-*|align-*|schedule-*|gcse*|inline-*|reorder-*|rename-registers|crossjumping)",
    "-f?(no-)@(optimize-sibling-calls|strength-reduce|expensive-optimizations|merge-*|use-linker-plugin|var-tracking*)",
    "-f?(no-)@(?(asynchronous-)unwind-tables|semantic-interposition|plt|dollars-in-identifiers|strict-flex-arrays*)",
    "-f?(no-)@(delete-null-pointer-checks|aggressive-loop-optimizations|excess-precision=*|debug-prefix-map=*)",
    "-f?(no-)@(inline|*-inlining|ira-*|?(slp-)vectorize|vect-cost-model*|prefetch-loop-arrays|unswitch-loops|loop-*)",
    "-f?(no-)@(web|ivopts|tracer|graphite*|if-conversion*|caller-saves|defer-pop|force-addr|guess-branch-probability)",
    "-f?(no-)@(devirtualize*|conserve-stack|whole-program|tls-model=*|addrsig|visibility-inlines-hidden|strict-enums)",
    "-f?(no-)@(working-directory|record-gcc-switches|canonical-system-headers|tabstop=*|track-macro-expansion*)",
    "-f?(no-)@(code-hoisting|forward-propagate|dse|thread-jumps|split-loops|predictive-commoning|sched-*|modulo-sched*)",
    "-f?(no-)@(isolate-erroneous-paths-*|optimize-strlen|printf-return-value|eliminate-unused-debug-*)",
    "-f?(no-)float-store", "-flax-vector-conversions",
    /* Liberties that mcc does not take, whether or not it may. */
    "-f?(no-)@(@(associative|reciprocal)-math|unsafe-math-optimizations|finite-math-only|signed-zeros|cx-limited-range)",
    "-fno-@(trapping-math|keep-inline-functions)",
    "-fno-@(trapv|sanitize*|short-*|rounding-math|signaling-nans|stack-check|pack-struct|ms-extensions)",
    "-f@(signed-bitfields|hosted|@(input|exec)-charset=@(UTF|utf)?(-)8)",
};
/* clang-format on */

const size_t option_count = COUNT_OF(option_table);

bool is_ignored_option(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(ignored_options); i++)
        if (fnmatch(ignored_options[i], word, FNM_EXTMATCH) == 0)
            return true;
    return false;
}
