/* Included in the reference build of the probes, so that a broken promise marks the input as undefined. */
void note_undefined(void);
#define __builtin_unreachable() note_undefined()
#define __builtin_assume(condition) ((condition) ? (void)0 : note_undefined())
