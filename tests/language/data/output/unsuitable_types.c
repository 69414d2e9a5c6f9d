// Types that an operation, an attribute or a definition cannot take are refused before they reach the IR.
// RUN: ! mcc -w -S %s -o %t/out.s
typedef int One __attribute__((vector_size(4)));
// CHECK: error: the operation 'zext' is not declared with these types
int same_width(int x) { return __builtin_operation(int, "zext", x); }
// CHECK: error: the operation 'add' is not declared with these types
int one_lane(One x) { return __builtin_operation(int, "add", x, x); }
// CHECK: error: the operation 'bitcast' is not declared with these types
void *forged(long x) { return __builtin_operation(void *, "bitcast", x); }
// CHECK: error: vectors of 'enum Unknown' are not supported
typedef enum Unknown Incomplete __attribute__((vector_size(16)));
// CHECK: error: conflicting types for 'old'
int old(x) int x; { return x; }
int old();
int old(void);
// CHECK: error: conflicting types for 'inside'
int inside(x) int x; { int inside(void); return x; }
// CHECK: error: 'table' is used before this declaration
int early(table) int table[][table]; { return table[1][0]; }
// CHECK: error: the operation 'ult' is not declared with these types
_Bool below(double x, double y) { return __builtin_operation(_Bool, "ult", x, y); }
