/* SSE4.2. Each of the 128-bit headers declares them all; a function that is used is checked against the options. */
#include <intrinsics/sse.h>
