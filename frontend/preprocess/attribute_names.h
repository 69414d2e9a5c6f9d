/* What `__has_attribute` and the parser both know of the names of attributes. */
#pragma once

#include "support/names.h"

/* `__name__` means the same as `name`. */
const char *without_underscores(Names *names, Name name);
/* The date that C23 6.7.13 gives the attribute, or 0 if it is not the standard's. */
unsigned standard_attribute_version(const char *name);
