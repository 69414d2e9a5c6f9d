/* A program: assembly files read, linked and decoded. */
#pragma once

#include "simulator/instruction.h"
#include "simulator/memory.h"
#include "support/names.h"
#include "support/table.h"

/* Every instruction takes 8 bytes. Sizes show only in the s_getpc_b64 sequence, whose additions do have that size. */
enum { INSTRUCTION_SIZE = 8 };

/* Text to be read once every symbol is known. */
typedef struct {
    const char *text;
    Place place;
    uint32_t file; /* counted from 1; the scope of local symbols */
} Statement;

typedef struct {
    uint64_t value;
    Statement definition; /* has text while a `.set` is still to be evaluated */
    Name name;
    bool is_defined, is_global, is_local, is_weak, is_object, is_evaluating;
} Symbol;

/* One line of an `.amdhsa_kernel` block. */
typedef struct {
    Name kernel, key;
    Statement value;
} KernelSetting;

typedef struct {
    Arena arena;
    Names names;
    Memory memory;
    List(Instruction) code;
    List(Symbol) symbols;
    Table symbol_numbers; /* by file and name, where file 0 is the global scope; counted from 1 */
    List(KernelSetting) settings;
    uint16_t register_limits[3]; /* the greatest of any instruction */
    bool is_gfx942;
} Program;

void load_program(Program *program, char *const *paths, uint32_t path_count);
/* The contents of a text file, without any byte-order mark. */
char *read_text_file(Arena *arena, const char *path);

/* The pointer holds until another symbol is made. */
Symbol *make_symbol(Program *program, uint32_t file, Name name);
/* NULL unless it is defined in that very scope. */
Symbol *find_symbol(const Program *program, uint32_t file, Name name);

static inline uint64_t code_address(uint32_t index)
{
    return ((uint64_t)CODE_APERTURE << 32) + (uint64_t)index * INSTRUCTION_SIZE;
}
