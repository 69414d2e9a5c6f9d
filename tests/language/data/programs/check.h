/* What the programs here share: each checks itself, and prints "ok" if all is well. */
int printf(const char *, ...);

static int failures;
#define CHECK(condition) ((condition) ? 0 : (failures++, printf("line %d failed: %s\n", __LINE__, #condition)))
#define HAS_TYPE(expression, type) _Generic((expression), type: 1, default: 0)

static int finish(void)
{
    if (failures == 0)
        printf("ok\n");
    return failures != 0;
}
