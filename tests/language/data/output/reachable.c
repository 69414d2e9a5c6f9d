// Only what is reached is lowered, and an inline function in a system header is not even parsed until then.
// RUN: mcc -S -emit-llvm -o - %s
// CHECK-NOT: idle|unused_table
// CHECK: define .*@entry
// CHECK-NOT: idle|unused_table
// RUN: ! mcc -S -o /dev/null -DUSES_BROKEN %s
// CHECK: system.h:2:.*undeclared identifier 'nonsense'
static int unused_table[] = {1, 2};
static int idle(void) { return unused_table[1]; }

#ifdef USES_BROKEN
static inline int broken(void);
int entry(void) { return broken(); }
#else
int entry(void) { return 0 ? idle() : sizeof idle(); }
#endif

# 1 "system.h" 3

static inline int broken(void) { return nonsense; }
