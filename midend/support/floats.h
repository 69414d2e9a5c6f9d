/* Floating-point values as bit patterns of 16, 32, 64 or 80 bits. The host's long double holds every one of them
 * exactly, so it is the common currency. A conversion quiets a signalling NaN and keeps the top of its payload. */
#pragma once

#include "support/wide.h"

long double float_from_bits(Wide bits, unsigned width);
/* Rounds once, to nearest even. */
Wide float_to_bits(long double value, unsigned width);
