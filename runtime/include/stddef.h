/* C17 7.19. glibc asks for single definitions with __need_ macros, so that the other names stay free for the program.
 */
#ifndef _STDDEF_H

#if !defined __need_size_t && !defined __need_wchar_t && !defined __need_NULL
#define _STDDEF_H
#define __need_wchar_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ >= 201112L
typedef struct {
    long long __long_long;
    long double __long_double;
} max_align_t;
#endif

#if __STDC_VERSION__ >= 202311L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif

#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif

#ifndef __size_t_is_defined
#define __size_t_is_defined
typedef __SIZE_TYPE__ size_t;
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_wchar_t
#undef __need_NULL
#endif
