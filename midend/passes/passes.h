/* The optimiser as the driver sees it. docs/passes.md lists the passes. */
#pragma once

#include "ir/module.h"

/* Takes a finished function and may do what it likes with it, destroy_function included. */
typedef void FunctionSink(Function *fn, void *context, Arena scratch);

/* Optimises each function that the output needs, callees before callers, and hands it to `sink` once. With a NULL
 * sink the finished bodies stay in the module. Internal symbols that nothing refers to in the end, and bodies that
 * were only for inlining, become declarations: afterwards, `is_defined` says which data to emit.
 *
 * At level 0 it only inlines always_inline functions and removes unreachable and unused code. */
void optimise_module(Module *module, FunctionSink *sink, void *context, Arena scratch);
