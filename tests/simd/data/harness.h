/* What the generated programs share with harness.c, which runs them. */
#include <stdint.h>

typedef struct {
    void (*function)(const char *in, char *out, char *memory);
    const char *name;
    int float_bits; /* of the result's lanes, if any NaN is as good as another */
} Check;

#define INFINITY __builtin_inf()
#define NAN __builtin_nan("")

#define FUNCTION(number) void function##number(const char *in, char *out, char *memory)
#define CHECK(number, name, float_bits) static const Check check##number = {function##number, name, float_bits};
/* Inputs 0 to 3 are integers, 4 to 7 floats and 8 to 11 doubles. */
#define INPUT(T, number) (*(const T *)(in + 64 * (number)))
#define VECTOR(Lane, count) Lane __attribute__((vector_size(count * sizeof(Lane))))

#define ON_LANES(Lane, T, first, second, value) ({ \
    typedef Lane Signed __attribute__((vector_size(sizeof(T)))); \
    typedef u##Lane Wrapping __attribute__((vector_size(sizeof(T)))); \
    enum { WIDTH = 8 * sizeof(Lane) }; \
    Signed a = (Signed)(first), b = (Signed)(second); \
    Wrapping x = (Wrapping)a, y = (Wrapping)b; \
    (T)(value); })
typedef uint8_t uuint8_t;
typedef uint16_t uuint16_t;
typedef uint32_t uuint32_t;
typedef uint64_t uuint64_t;
#define ADD(...) ON_LANES(__VA_ARGS__, x + y)
#define SUB(...) ON_LANES(__VA_ARGS__, x - y)
#define MUL(...) ON_LANES(__VA_ARGS__, x * y)
#define SHL(...) ON_LANES(__VA_ARGS__, x << (y & (WIDTH - 1)))
#define SHR(...) ON_LANES(__VA_ARGS__, a >> (b & (WIDTH - 1)))
#define SHR_ALL(...) ON_LANES(__VA_ARGS__, a >> (b & (WIDTH - 1))[1])
#define SHR_BY_3(...) ON_LANES(__VA_ARGS__, a >> 3)
#define LESS(...) ON_LANES(__VA_ARGS__, a < b)
#define AT_MOST(...) ON_LANES(__VA_ARGS__, a <= b)
#define UNEQUAL(...) ON_LANES(__VA_ARGS__, a != b)
#define CHOOSE(...) ON_LANES(__VA_ARGS__, (a & (Signed)(a > b)) | (b & ~(Signed)(a > b)))
#define DIVIDE(...) ON_LANES(__VA_ARGS__, (Wrapping)(a / 7) + (Wrapping)(b % 10))
#define ROTATE(...) ON_LANES(__VA_ARGS__, x << 5 | x >> (WIDTH - 5))
