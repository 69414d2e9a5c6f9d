/* Another name for the whole set. */
#include <immintrin.h>
