/* The two systems that mcc builds programs for: Linux with glibc and GNU binutils, and AMD's HSA with LLVM's tools. */
#include "driver/platform.h"

#include "driver/build_facts.h"

#include <assert.h>
#include <glob.h>
#include <limits.h>
#include <unistd.h>

const char *runtime_folder(Arena *arena)
{
    char program[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    program[length > 0 ? length : 0] = '\0';
    for (int level = 0; level < 2 && strchr(program, '/'); level++)
        *strrchr(program, '/') = '\0';
    const char *installed = arena_format(arena, "%s/" MCC_INSTALLED_RUNTIME, program);
    return access(arena_format(arena, "%s/include/stddef.h", installed), R_OK) == 0 ? installed : MCC_SOURCE_RUNTIME;
}

/* Adds the folder of the match that has the highest version, if there is one. */
static void add_folder_of(Arena *arena, TextList *folders, const char *pattern)
{
    glob_t matches;
    if (glob(pattern, GLOB_BRACE, NULL, &matches) != 0)
        return;
    const char *best = matches.gl_pathv[0];
    for (size_t i = 1; i < matches.gl_pathc; i++)
        if (strverscmp(matches.gl_pathv[i], best) > 0)
            best = matches.gl_pathv[i];
    list_push(arena, folders, arena_string(arena, best, (size_t)(basename(best) - 1 - best)));
    globfree(&matches);
}

void add_system_folders(Command *command, TextList *folders, const char *paths)
{
    uint32_t first = folders->count;
    add_words(&command->arena, folders, paths);
    for (uint32_t i = first; i < folders->count; i++)
        folders->items[i] = arena_format(&command->arena, "%s%s", command->system_root, folders->items[i]);
}

/* gcc's folder has crtbegin.o, which defines __dso_handle, and libgcc, which has the helpers for wide arithmetic. It
 * belongs to the compiler, so --sysroot does not move it. */
TextList system_library_folders(Command *command)
{
    TextList folders = {0};
    add_folder_of(&command->arena, &folders, "/usr/{lib,lib64}/gcc/x86_64-*linux{,-gnu}/*/crtbegin.o");
    add_system_folders(command, &folders,
                       "/usr/lib/x86_64-linux-gnu /lib/x86_64-linux-gnu /usr/lib64 /lib64 /usr/lib /lib");
    return folders;
}

static void add_start_file(Command *command, TextList *words, const TextList *folders, const char *name,
                           Diagnostics *diagnostics)
{
    if (command->link.has_no_start_files || command->link.is_relocatable)
        return;
    for (uint32_t i = 0; i < folders->count; i++) {
        const char *path = arena_format(&command->arena, "%s/%s", folders->items[i], name);
        if (access(path, R_OK) == 0) {
            list_push(&command->arena, words, path);
            return;
        }
    }
    report_fatal(diagnostics, NO_POSITION, "cannot find %s; linking needs the development files of glibc and libgcc",
                 name);
}

static void add_library_folders(Arena *arena, TextList *words, const TextList *folders)
{
    for (uint32_t i = 0; i < folders->count; i++)
        list_push(arena, words, arena_format(arena, "-L%s", folders->items[i]));
}

static void add_linux_assembler_words(Command *command, TextList *words)
{
    add_words(&command->arena, words, "as --64");
}

static void add_linux_linker_words(Command *command, TextList *words, const TextList *inputs, Diagnostics *diagnostics)
{
    Arena *arena = &command->arena;
    const LinkOptions *link = &command->link;
    bool is_static = link->is_static || link->is_static_pie;
    bool is_pie = link->is_static_pie || !(link->is_static || link->is_position_dependent);
    TextList folders = system_library_folders(command);

    list_push(arena, words, link->linker ? arena_format(arena, "ld.%s", link->linker) : "ld");
    add_words(arena, words, "-m elf_x86_64");
    if (*command->system_root)
        list_push(arena, words, arena_format(arena, "--sysroot=%s", command->system_root));
    if (!link->is_relocatable)
        add_words(arena, words, "--build-id --eh-frame-hdr --hash-style=gnu --as-needed");
    add_words(arena, words,
              link->is_relocatable  ? "-r"
              : link->is_shared     ? "-shared"
              : link->is_static_pie ? "-static -pie --no-dynamic-linker -z text"
              : link->is_static     ? "-static"
              : is_pie              ? "-pie -dynamic-linker /lib64/ld-linux-x86-64.so.2"
                                    : "-dynamic-linker /lib64/ld-linux-x86-64.so.2");
    if (!link->is_shared)
        add_start_file(command, words, &folders,
                       link->is_static_pie ? "rcrt1.o"
                       : is_pie            ? "Scrt1.o"
                                           : "crt1.o",
                       diagnostics);
    bool is_movable = is_pie || link->is_shared;
    add_start_file(command, words, &folders, "crti.o", diagnostics);
    add_start_file(command, words, &folders,
                   is_movable  ? "crtbeginS.o"
                   : is_static ? "crtbeginT.o"
                               : "crtbegin.o",
                   diagnostics);
    add_path_variable(arena, &command->link.folders, "LIBRARY_PATH");
    add_library_folders(arena, words, &link->folders);
    add_library_folders(arena, words, &folders);
    add_all(arena, words, inputs);
    if (!link->has_no_default_libraries && !link->is_relocatable) {
        add_words(arena, words, command->uses_threads ? "-lpthread" : "");
        add_words(arena, words,
                  is_static || link->has_static_helpers ? "--start-group -lgcc -lgcc_eh -lc --end-group"
                                                        : "-lgcc -lc --push-state --as-needed -lgcc_s --pop-state");
    }
    add_start_file(command, words, &folders, is_movable ? "crtendS.o" : "crtend.o", diagnostics);
    add_start_file(command, words, &folders, "crtn.o", diagnostics);
}

static void add_hsa_assembler_words(Command *command, TextList *words)
{
    add_words(&command->arena, words, "llvm-mc-22|llvm-mc -triple=amdgcn-amd-amdhsa -filetype=obj");
    list_push(&command->arena, words, arena_format(&command->arena, "-mcpu=%s", command->options.processor));
}

/* A code object is a shared library, which the HSA runtime loads. */
static void add_hsa_linker_words(Command *command, TextList *words, const TextList *inputs, Diagnostics *diagnostics)
{
    (void)diagnostics;
    add_words(&command->arena, words, "ld.lld-22|ld.lld");
    add_words(&command->arena, words, command->link.is_relocatable ? "-r" : "-shared --no-undefined");
    add_library_folders(&command->arena, words, &command->link.folders);
    add_all(&command->arena, words, inputs);
}

static const Platform platforms[] = {
    {.triple_prefix = "x86_64",
     .macros =
         "#define __linux__ 1\n#define __linux 1\n#define __gnu_linux__ 1\n#define __unix__ 1\n#define __unix 1\n",
     .gnu_macros = "#define linux 1\n#define unix 1\n",
     .system_headers = "/usr/local/include /usr/include/x86_64-linux-gnu /usr/include",
     .has_errno = true,
     .has_hardening = true,
     .add_assembler_words = add_linux_assembler_words,
     .add_linker_words = add_linux_linker_words},
    {.triple_prefix = "amdgcn",
     .macros = "",
     .gnu_macros = "",
     .runtime_headers = "amdgpu/include",
     .system_headers = "",
     .add_assembler_words = add_hsa_assembler_words,
     .add_linker_words = add_hsa_linker_words},
};

const Platform *platform_of(const Command *command)
{
    const Platform *platform = platforms;
    while (strncmp(command->target->triple, platform->triple_prefix, strlen(platform->triple_prefix)) != 0) {
        platform++;
        assert(platform < platforms + COUNT_OF(platforms));
    }
    return platform;
}
