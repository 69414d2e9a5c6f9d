/* Compiles each kernel of data/kernels, launches it in mcc-sim and checks its buffers against the result that its
 * opening comment states. The arguments are the compiler's command, to which `-S FILE -o OUTPUT` is added.
 * Prints each kernel's instruction counts. */
#include "support/floats.h"
#include "support/output.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ELEMENTS = 5000, MAX_BUFFERS = 3, MAX_WORDS = 64, SKIPPED = 77 };

/* Doubles hold every element type exactly. */
typedef struct {
    double items[MAX_ELEMENTS];
} Buffer;

typedef struct {
    char **compiler;
    const char *name;
    char *assembly_path, *arguments_path, *output_path;
    FILE *arguments;
    Buffer inputs[MAX_BUFFERS], outputs[MAX_BUFFERS];
    unsigned buffer_count, failures;
    uint32_t seed;
} Test;

static double random_between(Test *test, int lowest, int highest)
{
    test->seed = test->seed * 1664525 + 1013904223;
    return lowest + (int)((test->seed >> 8) % (highest - lowest + 1));
}

/* Adds a buffer of multiples of 1 / `divisor`, whose numerators are random in the given range. */
static double *add_buffer(Test *test, int count, int lowest, int highest, float divisor)
{
    double *items = test->inputs[test->buffer_count++].items;
    for (int i = 0; i < count; i++)
        items[i] = (float)random_between(test, lowest, highest) / divisor;
    return items;
}

static void write_buffer(Test *test, const char *type, const double *items, int count)
{
    fprintf(test->arguments, "%s[%d]=", type, count);
    for (int i = 0; i < count; i++)
        fprintf(test->arguments, " %.17g", items[i]);
    fputc('\n', test->arguments);
}

static double *pass_random(Test *test, const char *type, int count, int lowest, int highest, float divisor)
{
    double *items = add_buffer(test, count, lowest, highest, divisor);
    write_buffer(test, type, items, count);
    return items;
}

static void pass_zeros(Test *test, const char *type, int count) { pass_random(test, type, count, 0, 0, 1); }

/* A command that fails ends the test with its status, so a missing compiler's "skipped" is passed on. */
static void run(char **words, const char *output_path)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output_path)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t process;
    int status = -1;
    if (posix_spawnp(&process, words[0], &actions, NULL, words, environ) == 0)
        waitpid(process, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0) {
        printf("%s failed\n", words[0]);
        exit(WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED ? SKIPPED : EXIT_FAILURE);
    }
}

static void read_outputs(Test *test)
{
    FILE *file = fopen(test->output_path, "r");
    char *line = NULL;
    size_t capacity = 0;
    memset(test->outputs, 0xff, sizeof test->outputs);
    for (unsigned buffer = 0; getline(&line, &capacity, file) > 0 && buffer < test->buffer_count; buffer++) {
        char *at = strchr(line, ':') + 1;
        for (int i = 0; i < MAX_ELEMENTS && *at == ' '; i++)
            test->outputs[buffer].items[i] = strtod(at, &at);
    }
    printf("%-12s %s", test->name, line);
    free(line);
    fclose(file);
}

/* Returns the buffers afterwards. */
static const Buffer *launch(Test *test, const char *grid, const char *block)
{
    Arena arena = arena_create();
    fclose(test->arguments);
    char *words[MAX_WORDS];
    int count = 0;
    for (; test->compiler[count]; count++)
        words[count] = test->compiler[count];
    char *source = arena_format(&arena, "%s/tests/simulator/data/kernels/%s.c", getenv("MCC_SOURCE"), test->name);
    memcpy(words + count, (char *[]){"-S", source, "-o", test->assembly_path, NULL}, 5 * sizeof(char *));
    run(words, NULL);
    run((char *[]){arena_format(&arena, "%s/mcc-sim", getenv("MCC_BUILD")), test->assembly_path, "--kernel",
                   (char *)test->name, "--grid", (char *)grid, "--block", (char *)block, "--args", test->arguments_path,
                   NULL},
        test->output_path);
    read_outputs(test);
    arena_destroy(&arena);
    return test->outputs;
}

/* Floats are printed with just enough digits to round back to themselves. */
static void expect(Test *test, const Buffer *buffer, int index, double expected)
{
    double actual = buffer->items[index];
    if (actual != expected && (float)actual != expected && test->failures++ < 20)
        printf("%s: element %d is %.9g, not %.9g\n", test->name, index, actual, expected);
}

static void test_clamp_pack(Test *test)
{
    enum { COUNT = 4000 };
    fputs("u32=1000\nf32=1.7\nf32=-0.2\n", test->arguments);
    double *in = add_buffer(test, COUNT, -200, 900, 777);
    in[5] = NAN;
    write_buffer(test, "f32", in, COUNT);
    pass_zeros(test, "u16", COUNT);
    const Buffer *out = launch(test, "4", "256") + 1;
    for (int i = 0; i < COUNT; i++) {
        float level = fminf(fmaxf(fmaf(in[i], 1.7F, -0.2F), 0), 1);
        Wide nearest = float_to_bits(level, 16);
        expect(test, out, i, (double)(nearest - (float_from_bits(nearest, 16) > level)));
    }
}

static void test_collatz(Test *test)
{
    enum { COUNT = 200, LIMIT = 100 };
    fputs("u32=200\ni32=100\n", test->arguments);
    double *starts = add_buffer(test, COUNT, 1, 3000, 1);
    starts[7] = 1431655765, starts[70] = 1000000001;
    write_buffer(test, "u32", starts, COUNT);
    pass_zeros(test, "i32", COUNT);
    const Buffer *steps = launch(test, "2", "128") + 1;
    for (int i = 0; i < COUNT; i++) {
        uint64_t term = (uint64_t)starts[i];
        int taken = 0;
        for (; taken < LIMIT && term != 1 && term <= UINT32_MAX; taken++)
            term = term % 2 ? 3 * term + 1 : term / 2;
        expect(test, steps, i, term > UINT32_MAX ? -1 : taken);
    }
}

/* The simulator runs waves in order, so the indices come out ascending. */
static void test_compact(Test *test)
{
    enum { COUNT = 1000 };
    fputs("u32=1000\nf32=0.5\n", test->arguments);
    double *values = add_buffer(test, COUNT, 0, 100, 100);
    memset(values + 128, 0, 64 * sizeof *values);
    write_buffer(test, "f32", values, COUNT);
    pass_zeros(test, "u32", COUNT);
    pass_zeros(test, "u32", 1);
    const Buffer *kept = launch(test, "4", "256") + 1;
    int total = 0;
    for (int i = 0; i < COUNT; i++)
        if (values[i] > 0.5)
            expect(test, kept, total++, i);
    expect(test, kept + 1, 0, total);
}

static void test_histogram(Test *test)
{
    enum { COUNT = 5000, BINS = 256 };
    fputs("u32=5000\n", test->arguments);
    const double *bytes = pass_random(test, "u8", COUNT, 0, BINS - 9, 1);
    pass_zeros(test, "u32", BINS);
    const Buffer *bins = launch(test, "4", "256") + 1;
    int counts[BINS] = {0};
    for (int i = 0; i < COUNT; i++)
        counts[(int)bytes[i]]++;
    for (int i = 0; i < BINS; i++)
        expect(test, bins, i, counts[i]);
}

static void test_mfma_tile(Test *test)
{
    enum { ROWS = 48, COLUMNS = 32, DEPTH = 64 };
    fputs("u32=32\nu32=64\n", test->arguments);
    const double *a = pass_random(test, "f16", ROWS * DEPTH, -8, 8, 1);
    const double *b = pass_random(test, "f16", COLUMNS * DEPTH, -8, 8, 1);
    pass_zeros(test, "f32", ROWS * COLUMNS);
    const Buffer *c = launch(test, "2,3", "64") + 2;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        double sum = 0;
        for (int k = 0; k < DEPTH; k++)
            sum += a[i / COLUMNS * DEPTH + k] * b[i % COLUMNS * DEPTH + k];
        expect(test, c, i, sum);
    }
}

static void test_quantise(Test *test)
{
    enum { ROWS = 6, ROW_LENGTH = 400, ZERO_POINT = -3 };
    fputs("u32=100\ni32=-3\n", test->arguments);
    const double *steps = pass_random(test, "f32", ROWS, 1, 40, 30);
    const double *in = pass_random(test, "f32", ROWS * ROW_LENGTH, -2000, 2000, 14);
    pass_zeros(test, "i8", ROWS * ROW_LENGTH);
    const Buffer *out = launch(test, "2,6", "64") + 2;
    for (int i = 0; i < ROWS * ROW_LENGTH; i++) {
        float quotient = (float)in[i] / (float)steps[i / ROW_LENGTH];
        expect(test, out, i, fmaxf(fminf(rintf(quotient) + ZERO_POINT, 127), -128));
    }
}

static void test_saxpy(Test *test)
{
    enum { COUNT = 3000 };
    fputs("u32=3000\nf32=2.3\n", test->arguments);
    const double *x = pass_random(test, "f32", COUNT, -999, 999, 7), *y = pass_random(test, "f32", COUNT, -999, 999, 3);
    const Buffer *out = launch(test, "4", "256") + 1;
    for (int i = 0; i < COUNT; i++)
        expect(test, out, i, fmaf(2.3F, x[i], y[i]));
}

static void test_stencil(Test *test)
{
    enum { WIDTH = 40, HEIGHT = 30 };
    fputs("i32=40\ni32=30\nf32=0.21\n", test->arguments);
    const double *in = pass_random(test, "f32", WIDTH * HEIGHT, 0, 999, 7);
    pass_zeros(test, "f32", WIDTH * HEIGHT);
    const Buffer *out = launch(test, "3,2", "16,16") + 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float west = in[i - (i % WIDTH > 0)], east = in[i + (i % WIDTH < WIDTH - 1)];
        float north = in[i < WIDTH ? i : i - WIDTH], south = in[i / WIDTH == HEIGHT - 1 ? i : i + WIDTH];
        expect(test, out, i, fmaf(0.21F, fmaf(-4, in[i], (west + east) + (north + south)), in[i]));
    }
}

static void test_transpose(Test *test)
{
    enum { WIDTH = 70, HEIGHT = 50 };
    fputs("u32=70\nu32=50\n", test->arguments);
    const double *in = pass_random(test, "f32", WIDTH * HEIGHT, 1, 99999, 1);
    pass_zeros(test, "f32", WIDTH * HEIGHT);
    const Buffer *out = launch(test, "3,2", "32,8") + 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        expect(test, out, i, in[i % HEIGHT * WIDTH + i / HEIGHT]);
}

static void test_wave_reduce(Test *test)
{
    enum { ROWS = 10, COLUMNS = 200 };
    fputs("u32=10\nu32=200\n", test->arguments);
    const double *in = pass_random(test, "f32", ROWS * COLUMNS, -50, 99, 1);
    pass_zeros(test, "f32", ROWS);
    const Buffer *sums = launch(test, "3", "256") + 1;
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int column = 0; column < COLUMNS; column++)
            sum += in[row * COLUMNS + column];
        expect(test, sums, row, sum);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(Test *);
    } kernels[] = {{"clamp_pack", test_clamp_pack}, {"collatz", test_collatz},
                   {"compact", test_compact},       {"histogram", test_histogram},
                   {"mfma_tile", test_mfma_tile},   {"quantise", test_quantise},
                   {"saxpy", test_saxpy},           {"stencil", test_stencil},
                   {"transpose", test_transpose},   {"wave_reduce", test_wave_reduce}};
    char folder[] = "kernels-XXXXXX";
    if (argc < 2 || argc > MAX_WORDS - 5 || !getenv("MCC_BUILD") || !getenv("MCC_SOURCE") || !mkdtemp(folder)) {
        puts("usage: test-kernels COMPILER [OPTION...], in a writable folder, with MCC_BUILD and MCC_SOURCE set");
        return EXIT_FAILURE;
    }
    Arena arena = arena_create();
    Test *test = arena_new(&arena, Test);
    test->compiler = argv + 1;
    test->assembly_path = arena_format(&arena, "%s/kernel.s", folder);
    test->arguments_path = arena_format(&arena, "%s/arguments", folder);
    test->output_path = arena_format(&arena, "%s/output", folder);
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        test->name = kernels[i].name;
        test->arguments = fopen(test->arguments_path, "w");
        test->buffer_count = 0;
        kernels[i].run(test);
    }
    run((char *[]){"rm", "-r", folder, NULL}, NULL);
    return test->failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
