/* The C library of GPU programs. Its functions run on the host, once for each active lane in turn, and follow clang's
 * calling convention to the letter: they leave garbage in every register that a callee may change. */
#pragma once

#include "simulator/wave.h"

/* Defines each function that the program does not define itself. */
void link_library(Program *program);
void call_library(Wave *wave, const Instruction *stub);

/* One lane's call. Arguments are taken in order, from v0 up. */
typedef struct {
    Wave *wave;
    unsigned lane, next_register;
    unsigned variant; /* tells apart the functions that share an implementation */
} Call;

typedef struct {
    const char *name;
    uint64_t (*run)(Call *call);
    unsigned variant;
} LibraryFunction;

/* Each list ends with a null name. */
extern const LibraryFunction stdio_functions[], string_functions[], stdlib_functions[];

uint32_t take_int(Call *call);
uint64_t take_long(Call *call);
/* Memory that the function's behaviour depends on, and so must be free of doubt. */
const uint8_t *read_bytes(Call *call, uint64_t address, uint64_t size);
/* Checks the bytes up to the NUL, or the first `limit` if that is fewer. */
const char *read_string(Call *call, uint64_t address, uint64_t limit);
/* Memory that the function is about to fill. */
uint8_t *fill_bytes(Call *call, uint64_t address, uint64_t size);
/* Returns 0 if the block is too large. */
uint64_t allocate(Call *call, uint64_t size, uint64_t alignment);

/* library_math.c. Functions are numbered from 0, and the name is NULL past the last. */
const char *math_function_name(unsigned number);
uint64_t call_math_function(Call *call, unsigned number, Type type);
