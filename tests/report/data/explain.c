// RUN: mcc -O2 --explain %s
// CHECK: ^quarter$
// CHECK-NEXT: explain.c:[0-9]+: unsigned quarter\(unsigned count\)
// CHECK-NEXT: midend/combine/[a-z_]+\.rules:[0-9]+$
// CHECK-NEXT: ^      count / 4  =>  count >> 2$
// CHECK: and [0-9]+ routine rewrite
// CHECK-NOT: constant-folding
// RUN: mcc -O2 --explain=all --function='q*' %s
// CHECK: constant-folding
// CHECK-NEXT: 1 \+ 3  =>  4
// CHECK-NOT: magnitude
// RUN: mcc -O2 --explain=missed --rule=abs-nonnegative %s
// CHECK: abs\(x\)  missed: nonnegative\(x\)
// CHECK-NOT: quarter
// RUN: mcc -O2 --explain=json --function=quarter %s
// CHECK: ^\{"fired": true, "function": "quarter", "file": ".*explain.c", "line": [0-9]+, .*"before": "count / 4", "after": "count >> 2"\}
// RUN: mcc --explain %s
// CHECK: The combiner runs from -O1 up

// With -S the code is the same as without the explanation, and so it is with comments in it.
// RUN: mcc -O2 -S %s -o %t/plain.s && mcc -O2 -S --explain --stats %s -o %t/explained.s && cmp %t/plain.s %t/explained.s
// CHECK: count >> 2
// CHECK: [0-9]+  in all
// RUN: mcc -O2 -S -fverbose-asm %s -o - | tee %t/verbose.s
// CHECK: ^quarter:
// CHECK: # .*explain.c:[0-9]+: unsigned quarter
// CHECK-NEXT: #   rule [a-z]
// RUN: grep -v '^.# ' %t/verbose.s | cmp - %t/plain.s

// RUN: mcc -O2 -S -frule-limit=0 -emit-llvm %s -o -
// CHECK: udiv i32 %p0, 4
// RUN: mcc --list-rules --rule='abs-non*'
// CHECK: ^abs-nonnegative +combine +midend/combine/
// RUN: ! mcc -S -fno-rule=abs-nonegative %s -o /dev/null
// CHECK: there is no rule 'abs-nonegative'; did you mean 'abs-nonnegative'\?

int three(void) { return 3; }
unsigned quarter(unsigned count) { return count / (three() + 1); }
int magnitude(int x) { return __builtin_abs(x); }
