/* Reads the data that never changes, while compiling. */
#pragma once

#include "ir/module.h"

/* The data that an address points into, if it never changes and holds at least `size` bytes from there. */
const Symbol *constant_data(const Function *fn, NodeId address, uint64_t size, uint64_t *offset);
/* Fails on meeting a pointer, whose bytes only the linker knows. */
bool read_data(const Symbol *symbol, uint64_t offset, uint8_t *bytes, uint64_t size);
/* The pointer that fills just those bytes, or NULL. */
const DataPiece *find_pointer(const Symbol *symbol, uint64_t offset, uint64_t size);
