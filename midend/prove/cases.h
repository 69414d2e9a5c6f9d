/* Decides questions about bits without another process, by decision diagrams and by splitting into cases. */
#pragma once

#include "prove/claim.h"

/* A choice has two cases, or one for each lane; a count or a power of two has one for each bit. */
typedef enum { SPLIT_CHOICES, SPLIT_ANYTHING } Splitting;

/* Whether it shows, within `budget` steps, that the conditions of a restated question cannot all hold. */
bool refute_by_cases(const Question *question, Splitting splitting, int64_t budget, Arena scratch);
