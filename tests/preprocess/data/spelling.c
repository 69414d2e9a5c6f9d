// Splices may fall anywhere, and the way a file was saved makes no difference.
// RUN: mcc -E -P %s | tee %t/clean
// CHECK: ^1 2 <<= "ab" \.\.\. 1\.5e\+3 after$
// CHECK-NEXT: ^café 22$
// RUN: { printf '\357\273\277'; sed 's/$/\r/' %s | head -c -2; } > %t/saved.c && mcc -E -P %t/saved.c | cmp - %t/clean
// RUN: printf '??=define A ??( ??!\nA\n' | mcc -std=c11 -E -P -
// CHECK: ^\[ \|$
#def\
ine PA\
IR(a, \
b) a b
PAIR(1, 2) <\
<\
= "a\
b" ..\
. 1.5e\
+3 /\
* comment *\
/ after // a comment \
that goes on
#define caf\u00e9x café
caféx __LINE__

// A digit separator opens no character constant, even in a line that is only skimmed.
// RUN: printf "#define MASK 0xff'ff /* it's\n */ + 1\nMASK\n" | mcc -E -P -
// CHECK: ^0xff'ff \+ 1$
// A backslash and a `u` are no universal character name without the digits.
// RUN: printf '#define quote(x) #x\nquote(\\\\usr) \\unit\n' | mcc -E -P -
// CHECK: ^"\\\\usr" \\unit$
// Tokens stay apart, and those that touched still do.
// RUN: printf '#define same(x) x\n#define twice(a, b) same(a ## a)b\ntwice(x,y) ..a same(.).\n' | mcc -E -P -
// CHECK: ^xx y \.\.a \. \.$
// Preprocessed text is not expanded again, even if it still holds the definitions.
// RUN: printf '#define n (n + 1)\nint n;\n' | mcc -fsyntax-only -x cpp-output -
