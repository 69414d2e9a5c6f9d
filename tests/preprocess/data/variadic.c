// RUN: mcc -E -P %s
#define all(...) [__VA_ARGS__] #__VA_ARGS__
all() all(1, (2, 3),4)
// CHECK: ^\[\] "" \[1, \(2, 3\),4\] "1, \(2, 3\),4"$
#define named(first, rest...) f(first, ## rest)
named(a) named(a,) named(a, b, c)
// CHECK-NEXT: ^f\(a\) f\(a,\) f\(a, b, c\)$
#define only(...) g(0, ## __VA_ARGS__)
only() only(1)
// CHECK-NEXT: ^g\(0\) g\(0,1\)$
#define nothing
#define optional(x, ...) h(x __VA_OPT__(, (x),) __VA_ARGS__)
optional(1) optional(1, nothing) optional(1, 2)
// CHECK-NEXT: ^h\(1 \) h\(1 \) h\(1 , \(1\), 2\)$
#define glued(x, ...) x ## __VA_OPT__(y z) ## x #__VA_OPT__(x x)
glued(a) glued(a, 1)
// CHECK-NEXT: ^aa "" ay za "a a"$
#define both(x, ...) k(x __VA_OPT__(,) ## __VA_ARGS__)
#define bare(...) __VA_OPT__(,) ## __VA_ARGS__
both(1) both(1, 2) [bare()]
// CHECK-NEXT: ^k\(1 ?\) k\(1 , ?2\) \[\]$
#define ends(x, ...) __VA_OPT__(a x ## x) ## b | c ## __VA_OPT__(x d)
ends(, 1) | ends(e, 1) | ends(nothing, 1)
// CHECK-NEXT: ^a b \| c d \| a eeb \| ce d \| a nothingnothingb \| c d$
