/* The steps that codegen.c runs for each function. */
#pragma once

#include "codegen/backend.h"

bool lower_switches(Function *fn, Arena scratch);
/* For a switch whose default cannot happen. */
void skip_label_table(Function *fn, NodeId id, Arena scratch);
bool split_early_exits(Function *fn, Arena scratch);
bool select_instructions(Function *fn, Arena scratch);

typedef struct {
    float *of_block;  /* by BlockId */
    float **of_edges; /* by BlockId, then by successor */
} Frequencies;

/* The result and the working memory both come from `arena`. */
Frequencies estimate_frequencies(Function *fn, Arena *arena);

void translate_function(MachineFunction *mf, Arena scratch);
void merge_tails(MachineFunction *mf, Arena scratch);
void lay_out_blocks(MachineFunction *mf, Arena scratch);
void write_function(MachineFunction *mf, Arena scratch);

/* symbols.c */
void write_quoted(Output *out, const char *text, size_t length);
/* Chooses the section, and writes the directives that come before the label, and the label. */
void begin_symbol(CodeFile *file, SymbolId id, unsigned alignment);
void write_binding(CodeFile *file, SymbolId id);
void write_alignment(Output *out, unsigned alignment);
/* The symbol's name, between two texts. */
void write_directive(CodeFile *file, const char *directive, SymbolId id, const char *rest);
