/* Stands before the C library's header, so that the refusal names its cause. */
#error "<tgmath.h> is not supported: mcc has no complex types"
