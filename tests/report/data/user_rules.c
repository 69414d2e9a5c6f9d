// RUN: mcc -O2 -S %s -o - | grep -c imul
// RUN: export MCC_PROOF_CACHE=%t; mcc -O2 -S -frules=$MCC_SOURCE/docs/example.rules --explain %s -o -
// CHECK-NOT: imul
// CHECK: square-parity  .*docs/example.rules:2
// CHECK-NOT: imul
// RUN: export MCC_PROOF_CACHE=%t; mcc -O2 -S -frules=$MCC_SOURCE/docs/example.rules -fno-rule=square-parity %s -o - | grep -c imul

// A false rule, and a malformed one, are refused before anything is written.
// RUN: printf '\nrule too-wide: x * x & 3 => x & 3\n' > %t/false.rules; ! mcc -O2 -S -frules=%t/false.rules %s -o %t/out.s && test ! -e %t/out.s
// CHECK: false.rules:2:1: error: .*too-wide
// CHECK: x = 
// RUN: echo 'rule typo: popcont(x) => x' > %t/typo.rules; ! mcc -S -frules=%t/typo.rules %s -o /dev/null
// CHECK: typo.rules:1:12: error: .*did you mean 'popcount'
// RUN: ! mcc -S -frules=%t/absent.rules %s -o /dev/null
// CHECK: cannot read '.*absent.rules'

// The file is listed for make, and travels in preprocessed text to where it does not exist.
// RUN: printf '\357\273\277# "quoted" \\ ??/\r\nrule mine: x * x & 1 => x & 1\r\n' > '%t/my own.rules'
// RUN: export MCC_PROOF_CACHE=%t; mcc -O2 -c -MD '-frules=%t/my own.rules' %s -o %t/a.o && cat %t/a.d
// CHECK: my\\ own.rules
// RUN: export MCC_PROOF_CACHE=%t; mcc -E '-frules=%t/my own.rules' %s -o %t/a.i && rm '%t/my own.rules' && mcc -O2 -S '-frules=%t/my own.rules' %t/a.i -o -
// CHECK: ^parity:
// CHECK-NOT: imul|warning

// REQUIRES: ccache
// RUN: cd %t && export CCACHE_DIR=%t/cache MCC_PROOF_CACHE=%t && for rule in '' 'rule mine: x * x & 1 => x & 1' ''; do echo "$rule" > my.rules && touch -d '1 minute ago' my.rules && sleep 1 && ccache mcc -O2 -frules=my.rules -c %s -o a.o && echo "multiplies: $(objdump -d a.o | grep -c imul)"; done
// CHECK: multiplies: 1
// CHECK-NEXT: multiplies: 0
// CHECK-NEXT: multiplies: 1
unsigned parity(unsigned x) { return x * x & 1; }
