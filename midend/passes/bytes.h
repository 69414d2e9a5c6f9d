/* Values seen as the bytes that they have in memory. */
#pragma once

#include "ir/builder.h"

/* Whether the two functions below work on values of the type: it has no padding bits. */
bool fills_its_bytes(Type type);
/* The value that a load of `type` gives from `offset` bytes into `whole`. */
NodeId build_extract_bytes(Function *fn, NodeId whole, uint64_t offset, Type type);
/* `whole` after a store of `part` that many bytes into it. */
NodeId build_insert_bytes(Function *fn, NodeId whole, uint64_t offset, NodeId part);
/* The value whose every byte is `byte`. Unless that is a constant, the type must fill its bytes. */
NodeId build_repeated_byte(Function *fn, NodeId byte, Type type);
/* A type of that size, for data of no type; TYPE_VOID unless the size is a power of two up to 64. */
Type type_for_bytes(uint64_t size);
