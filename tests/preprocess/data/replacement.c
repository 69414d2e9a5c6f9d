// RUN: mcc -E -P %s
#define self self + 1
#define ping pong
#define pong ping
self ping pong
// CHECK: ^self \+ 1 ping pong$
#define same(x) x
#define twice(x) x x
same(self) twice(same(ping))
// CHECK-NEXT: ^self \+ 1 ping ping$
#define call same
call(1) call + same
(2)
// CHECK-NEXT: ^1 same \+ 2$
same(same)(3)
// CHECK-NEXT: ^same\(3\)$
#define outer(a) a * inner
#define inner(a) outer(a)
outer(2)(9)
// CHECK-NEXT: ^2 \* 9 \* inner$
#define open same(
open 4) same((5, 6)) same()
// CHECK-NEXT: ^4 \(5, 6\)$
#define text(x) #x
#define value(x) text(x)
text(  a   "b\n"  '\'' c
  d) text() value(self) text(<: %:%:)
// CHECK-NEXT: ^"a \\"b\\\\n\\" '\\\\'' c d" "" "self \+ 1" "<: %:%:"$
#define join(a, b) a ## b
#define three(a, b, c) a ## b ## c
join(x, 1) join(, y) join(z, ) join(,) join(<, <=) join(1e, +) three(a, , c) three(, , c) join(se, lf) join(L, "w")
// CHECK-NEXT: ^x1 y z <<= 1e\+ ac c self \+ 1 L"w"$
#define hashes # ## #
value(a hashes b)
// CHECK-NEXT: ^"a ## b"$
#define plus +
#define nothing
+plus -nothing- same(1)same(2) same(.)same(5) same(/)* same(L)"s"
// CHECK-NEXT: ^\+ \+ - - 1 2 \. 5 / \* L "s"$
twice(__COUNTER__) __COUNTER__
// CHECK-NEXT: ^0 0 1$
same(before
#ifdef same
inside
#endif
)
// CHECK-NEXT: ^before inside$
