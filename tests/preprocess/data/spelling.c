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
