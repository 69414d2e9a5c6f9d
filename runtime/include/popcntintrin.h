/* POPCNT, among the other instructions on general registers. */
#include <intrinsics/general.h>
