/* Sums and products of W bits are polynomials modulo 2^W, and two that expand alike are equal. */
#pragma once

#include "prove/formula.h"

typedef struct Ring Ring;

Ring *create_ring(Formula *formula);
/* The first expression given to it that is the same polynomial as this one, or a constant. */
Expression first_equal_polynomial(Ring *ring, Expression id);
