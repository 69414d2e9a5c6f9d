/* C in, IR out: the one way into parse/, sema/ and lower/. */
#pragma once

#include "ir/module.h"
#include "preprocess/preprocess.h"

/* The choices of language that the preprocessor has no part in. */
typedef struct {
    bool uses_gnu89_inline;
    bool has_exceptions; /* a cleanup would have to run when its frame is unwound */
} Dialect;

/* Adds the file's symbols to `module`. Errors are counted in the module's diagnostics, and after one the module is fit
 * only to be destroyed. */
void compile_c(Preprocessor *preprocessor, Module *module, Dialect dialect);

/* Answers __has_builtin and __has_attribute, for `set_feature_test`. The context is the `const Target *`. */
bool has_language_feature(void *target, FeatureKind kind, const char *name);
