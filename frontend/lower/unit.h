/* Lowers a translation unit that has been checked without error. */
#pragma once

#include "sema/sema.h"

/* Parses the tokens that were saved for a function's body. */
typedef void BodyReader(void *context, Entity *function);

/* Adds to `sema->module` the external definitions and all that they reach. Nothing in `scratch` is kept. */
void lower_unit(Sema *sema, Arena *scratch, BodyReader *read_body, void *context);
