/* a comment */
#if !defined(GUARD)
#define GUARD
guarded
#endif
