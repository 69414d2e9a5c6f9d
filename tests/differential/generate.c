/* usage: generate-functions SEED [NUMBER]
 * Prints a program of 100 random functions, or of just one of them. It prints a checksum for each. */
#include "differential/generator.h"
#include "differential/grammar.h"

enum { FUNCTION_COUNT = 100, FIRST_FROM_GRAMMAR = 50 };

int main(int count, char **arguments)
{
    CHECK(count == 2 || count == 3, "usage: generate-functions SEED [NUMBER]");
    uint64_t seed = strtoull(arguments[1], NULL, 10);
    unsigned first = count == 3 ? (unsigned)strtoul(arguments[2], NULL, 10) : 0,
             end = count == 3 ? first + 1 : FUNCTION_COUNT;
    Grammar *grammar = read_grammar(GRAMMAR_PATH);
    puts("#include \"functions.h\"");
    for (unsigned number = first; number < end; number++) {
        uint64_t mixed = seed * FUNCTION_COUNT + number;
        char start[32];
        snprintf(start, sizeof start, "\n${N=%u}$function", number);
        if (number < FIRST_FROM_GRAMMAR)
            print_function(&(Generator){.random = next_random(&mixed)}, number);
        else
            print_from_grammar(grammar, next_random(&mixed), start);
    }
    printf("\nint main(void)\n{\n");
    /* The first five kinds of every ten read no array, and are cheap enough for many rounds. */
    for (unsigned number = first; number < end; number++)
        printf("    test(%u, f%u, %d);\n", number, number, number < FIRST_FROM_GRAMMAR && number % 10 < 5 ? 100 : 10);
    printf("}\n");
    destroy_grammar(grammar);
    return 0;
}
