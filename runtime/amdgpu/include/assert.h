/* Assertions for GPU programs. Each inclusion reads NDEBUG afresh (C11 7.2), so there is no guard. */
#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
__attribute__((noreturn)) void __assert_fail(const char *condition, const char *file, unsigned line,
                                             const char *function);
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#define static_assert _Static_assert
