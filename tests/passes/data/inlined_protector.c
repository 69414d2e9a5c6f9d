// An inlined array keeps its stack protector, unless the caller refuses one.
// RUN: mcc -O2 -fverify -fstack-protector-strong -S -emit-llvm %s -o -
// CHECK: define .*@inherits.* sspreq
// CHECK-NOT: call .*@with_array
// CHECK: define .*@refuses[^q]*\{
// CHECK: define .*@has_no_array[^q]*\{
void use(char *);

static inline void with_array(void)
{
    char bytes[64];
    use(bytes);
}

static inline int with_pun(float x) { return *(char *)&x; }

void inherits(void) { with_array(); }
__attribute__((no_stack_protector)) void refuses(void) { with_array(); }
int has_no_array(float x) { return with_pun(x); }
