// RUN: mcc -E -P %s
#define VALUE 1
#pragma push_macro("VALUE")
#undef VALUE
#define VALUE 2
VALUE
#pragma pop_macro("VALUE")
VALUE
// CHECK: ^2$
// CHECK-NEXT: ^1$
#pragma vendor VALUE
// CHECK-NEXT: ^#pragma vendor VALUE$
#define PRAGMA(text) _Pragma(#text)
#define twice(x) x x
before twice(PRAGMA(message("a\n"))) after
// CHECK-NEXT: ^before$
// CHECK-NEXT: ^#pragma message\("a\\n"\)$
// CHECK-NEXT: ^#pragma message\("a\\n"\)$
// CHECK-NEXT: ^after$

// RUN: ! mcc -E -DWARN -Werror %s
// CHECK-NOT: hidden
// CHECK: error: #warning shown
#ifdef WARN
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#warning hidden
#pragma GCC diagnostic pop
#warning shown
#endif

// Each name has a stack of its own.
// RUN: mcc -E -P -DFIRST=1 -DSECOND=2 %s
_Pragma("push_macro(\"FIRST\")") _Pragma("push_macro(\"SECOND\")")
#undef FIRST
#undef SECOND
_Pragma("push_macro(\"FIRST\")") _Pragma("pop_macro(\"FIRST\")") FIRST _Pragma("pop_macro(\"FIRST\")") FIRST SECOND
// CHECK: FIRST 1 SECOND$
