/* Random nodes of any operation, built without regard to any rule. */
#pragma once

#include "rules/samples.h"

/* Runs `check` on `count` fresh functions for the generic operations, and on a part of that for each target's.
 * The arguments of the program, if any, are the count and the first seed. Returns the exit status. */
int check_random_functions(int argument_count, char **arguments, unsigned count,
                           const char *(*check)(Sandbox *, NodeId *culprit));

/* Types at which an operation exists, with `result` as its result unless that is TYPE_VOID. They are left in
 * `frame`. False if the choice that was tried does not work. */
bool choose_instance(Sandbox *sandbox, Opcode op, Type result, Frame *frame);
/* An operation whose value the evaluator may be able to work out; in a target's sandbox, often one of its own. */
Opcode random_operation(Sandbox *sandbox);
/* A graph of up to `depth` levels. With TYPE_VOID, of any type. */
NodeId random_graph(Sandbox *sandbox, Type type, unsigned depth);
