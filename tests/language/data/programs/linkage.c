/* Which declarations make a definition external, and names that reach one symbol by different ways. */
#include "check.h"

#define GNU_INLINE inline __attribute__((gnu_inline))

int defined_first(void) { return 1; }
extern GNU_INLINE int defined_first(void);

GNU_INLINE int inline_first(void) { return 2; }
extern GNU_INLINE int inline_first(void);

GNU_INLINE int promised_first(void);
extern GNU_INLINE int promised_first(void) { return 3; }

static int only_referred_to(void) { return 4; }
static int reference(void) __attribute__((weakref("only_referred_to")));

static int labelled(void) __asm__("its_label");
static int labelled(void) { return 5; }
int alias_of_label(void) __attribute__((alias("its_label")));

static int real_body(void) { return 6; }
extern GNU_INLINE int offered(void) { return 6; }
int offered(void) __attribute__((alias("real_body")));
int offered(void);

static int call(int (*volatile function)(void)) { return function(); }

int main(void)
{
    CHECK(call(defined_first) == 1 && call(inline_first) == 2 && call(promised_first) == 3);
    CHECK(call(reference) == 4 && call(alias_of_label) == 5 && call(offered) == 6);
    return finish();
}
