// With SSE2 switched off, copies and loops keep out of its registers, and what does use them is refused.
// RUN: mcc -O2 -fverify -mno-sse -S %s -o -
// CHECK-NOT: xmm
// RUN: ! mcc -O2 -mno-sse -DREAL -S %s -o %t/out.s
// CHECK: without_sse\.c:18:.*SSE2 cannot be switched off
typedef struct {
    long fields[6];
} Record;

void copy_and_add(Record *to, Record *from, int *restrict numbers, int count)
{
    *to = *from;
    for (int i = 0; i < count; i++)
        numbers[i] += i;
}

#ifdef REAL
double twice(double x) { return 2 * x; }
#endif

void take(Record record);
void pass(const Record *record) { take(*record); }
