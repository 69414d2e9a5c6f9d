/* Random text from a grammar. The top of data/functions.grammar describes the notation. */
#pragma once

#include <stdint.h>

typedef struct Grammar Grammar;

Grammar *read_grammar(const char *path);
void print_from_grammar(Grammar *grammar, uint64_t seed, const char *start);
void destroy_grammar(Grammar *grammar);
