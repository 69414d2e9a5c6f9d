/* The kinds of function: expressions, floating point, vectors, loops over arrays, and tangled control flow. */
#include "differential/generator.h"

static void declare_integers(Generator *generator, unsigned count)
{
    Integer usual = any_integer(generator);
    for (unsigned i = 0; i < count; i++) {
        Integer type = BELOW(generator, 3) ? usual : any_integer(generator);
        printf("    %s v%u = %c%s;\n", name_of(type), i, "abc"[i % 3],
               i < 3 ? "" : PICK(generator, " >> 7", " * 77", " ^ b", " + c"));
        add_atom(generator, type, "v%u", i);
    }
}

static void print_assignment(Generator *generator, const char *target, Integer type, unsigned depth)
{
    printf("    %s = ", target);
    print_integer(generator, type, depth);
    printf(";\n");
}

static void print_expressions(Generator *generator)
{
    declare_integers(generator, 2 + BELOW(generator, 2));
    for (unsigned count = 1 + BELOW(generator, 3); count > 0; count--) {
        printf("    r = r * 31 + ");
        print_integer(generator, generator->atoms[0].type, 1 + BELOW(generator, 3));
        printf(";\n");
    }
}

static void print_floating_point(Generator *generator)
{
    declare_integers(generator, 2);
    generator->has_floats = true;
    printf("    float x = real(a), y = real(b);\n    double z = real(c);\n");
    for (unsigned count = 1 + BELOW(generator, 3); count > 0; count--) {
        printf("    r = r * 31 + pattern(");
        print_real(generator, BELOW(generator, 2), 1 + BELOW(generator, 3));
        printf(");\n");
    }
}

/* ---- Vectors ---- */

static void print_vector(Generator *generator, Integer lane, unsigned size, unsigned depth);

static void print_shuffle(Generator *generator, Integer lane, unsigned size, unsigned depth)
{
    unsigned source_size = BELOW(generator, 4) ? size : 8U << BELOW(generator, 4);
    unsigned count = size * 8 / bits_of(lane), limit = 2 * source_size * 8 / bits_of(lane);
    unsigned style = BELOW(generator, 6), start = BELOW(generator, limit), step = BELOW(generator, 3);
    printf("__builtin_shufflevector(");
    print_vector(generator, lane, source_size, depth);
    printf(", ");
    print_vector(generator, lane, source_size, BELOW(generator, depth + 1));
    for (unsigned i = 0; i < count; i++) {
        unsigned any = BELOW(generator, limit);
        unsigned choices[] = {
            any, any % (limit / 2), start + i * step, i + any % 2 * limit / 2, i / 2 + i % 2 * limit / 2, i ^ start};
        printf(", %u", choices[style] % limit);
    }
    printf(")");
}

static void print_vector(Generator *generator, Integer lane, unsigned size, unsigned depth)
{
    unsigned count = size * 8 / bits_of(lane);
    Integer other = any_integer(generator);
    printf("(V(%s, %u))(", name_of(lane), size);
    switch (depth == 0 ? BELOW(generator, 5) : 5 + BELOW(generator, 11)) {
    case 0:
        printf("(V(%s, %u)){0} + ", name_of(lane), size);
        BELOW(generator, 2) ? print_constant(generator, lane) : print_integer(generator, lane, 0);
        break;
    case 1:
        printf("(V(%s, %u)){", name_of(lane), size);
        for (unsigned i = 0, variety = BELOW(generator, 3); i < count; i++, printf(", "))
            BELOW(generator, 4) < variety ? print_integer(generator, lane, 0) : print_constant(generator, lane);
        printf("}");
        break;
    case 2:
    case 3:
    case 4: printf("LOAD(%s, %u, %c)", name_of(lane), size, "aab"[BELOW(generator, 3)]); break;
    case 5: print_vector(generator, other, size, depth - 1); break;
    case 6:
    case 7: print_shuffle(generator, lane, size, depth - 1); break;
    case 8:
    case 9:
        other = count * bits_of(other) / 8 >= 8 && count * bits_of(other) / 8 <= 64 ? other : lane;
        printf("__builtin_convertvector(");
        print_vector(generator, other, count * bits_of(other) / 8, depth - 1);
        printf(", V(%s, %u))", name_of(lane), size);
        break;
    case 10: {
        const char *operation = PICK(generator, "<<", ">>", ">>", "/", "%");
        print_vector(generator, *operation == '<' ? unsigned_of(lane) : lane, size, depth - 1);
        printf(" %s %u", operation, 1 + BELOW(generator, bits_of(lane) - 1));
        break;
    }
    case 11:
        printf("%s(", PICK(generator, "LEAST", "GREATEST", "SHIFT"));
        print_vector(generator, lane, size, depth - 1);
        printf(", ");
        print_vector(generator, lane, size, BELOW(generator, depth));
        printf(")");
        break;
    default: {
        const char *operation = PICK(generator, "+", "-", "*", "&", "|", "^", "& ~", "==", "!=", "<", ">=");
        lane = *operation == '<' || *operation == '>' ? lane : unsigned_of(lane);
        print_vector(generator, lane, size, depth - 1);
        printf(" %s ", operation);
        print_vector(generator, lane, size, BELOW(generator, depth));
    }
    }
    printf(")");
}

static void print_vectors(Generator *generator)
{
    declare_integers(generator, 2);
    Integer lane = any_integer(generator);
    unsigned size = BELOW(generator, 2) ? 16 : 8U << BELOW(generator, 4), count = size * 8 / bits_of(lane);
    printf("    V(%s, %u) v = ", name_of(lane), size);
    print_vector(generator, lane, size, 1 + BELOW(generator, 3));
    printf(";\n");
    if (BELOW(generator, 4) == 0)
        printf(BELOW(generator, 2) ? "    v[c %% %u] = v0;\n" : "    v[%u - 1] = v1;\n", count);
    if (BELOW(generator, 3))
        printf("    r = digest(&v, sizeof v);\n");
    else
        printf(BELOW(generator, 3) ? "    r = v[%u];\n" : "    r = v[%u & b];\n", BELOW(generator, count));
}

/* ---- Loops ---- */

/* The arrays overlap whenever their types are the same. */
static void print_array_loop(Generator *generator)
{
    Integer types[3] = {any_integer(generator)}, total = any_integer(generator);
    for (unsigned i = 0; i < 3; i++) {
        types[i] = BELOW(generator, 2) ? types[0] : any_integer(generator);
        printf("    %s *p%u = array_%s + %c %% %u;\n", name_of(types[i]), i, name_of(types[i]), "abc"[i],
               BELOW(generator, 2) ? 5 : 40);
        add_atom(generator, types[i], i == 2 && BELOW(generator, 4) == 0 ? "p%u[i + 1]" : "p%u[i]", i);
    }
    declare_integers(generator, 1);
    add_atom(generator, I32, "i");
    generator->is_plain = BELOW(generator, 5);
    const char *counter = PICK(generator, "int", "int", "unsigned", "long", "u64", "u8");
    printf("    %s total = b;\n", name_of(total));
    printf(BELOW(generator, 4) ? "    %s n = c %% 100;\n" : "    %s n = %u;\n", counter, BELOW(generator, 70));
    printf(PICK(generator, "    for (%s i = 0; i < n; i++) {\n", "    for (%s i = 0; i < n; i++) {\n",
                "    for (%s i = 0; i != n; i++) {\n", "    for (%s i = 3; i <= n; i++) {\n",
                "    for (%s i = n; i > 0; i--) {\n", "    for (%s i = 1; i < n; i += 3) {\n"),
           counter);
    for (unsigned count = 1 + BELOW(generator, 2); count > 0; count--) {
        unsigned kind = BELOW(generator, 10), target = BELOW(generator, 3);
        if (kind == 0) {
            printf("    if ");
            print_condition(generator, 0);
            printf("%s", PICK(generator, "", "", " break;\n", " continue;\n"));
        }
        if (kind < 6) {
            print_assignment(generator, generator->atoms[target].text, types[target], BELOW(generator, 3));
            continue;
        }
        printf("    total = %s(", PICK(generator, "(u64)total + ", "(u64)total + ", "(u32)total - ", "total ^ ",
                                       "total | ", "(u32)total * 3 + "));
        print_integer(generator, total, BELOW(generator, 3));
        printf(");\n");
    }
    printf("    }\n    r = total;\n");
    for (unsigned i = 0; i < 3; i++)
        printf("    r = r * 31 + digest(array_%s, sizeof array_%s);\n", name_of(types[i]), name_of(types[i]));
}

/* ---- Control flow, memory and register pressure ---- */

enum { LABEL_COUNT = 4 };

static void print_statement(Generator *generator, unsigned depth, unsigned *labels_placed)
{
    if (*labels_placed < LABEL_COUNT && BELOW(generator, 6) == 0)
        printf("label%u:;\n", (*labels_placed)++);
    unsigned kind = BELOW(generator, depth ? 14 : 9);
    const Atom *atom = &generator->atoms[BELOW(generator, generator->atom_count)];
    if (kind < 6) {
        print_assignment(generator, atom->text, atom->type, BELOW(generator, 3));
    } else if (kind == 6) {
        printf("    r = opaque(r + %s);\n", atom->text);
    } else if (kind == 7) {
        printf("    %s\n", PICK(generator, "s = t;", "t = s;", "t = swapped(s);", "s = (Record){.word = r};",
                                "q = r & 1 ? &s : &t;", "__builtin_memcpy(s.bytes + 1, &t.word, 3);", "q->word += r;"));
    } else if (kind == 8) {
        printf("    if (fuel-- > 0 && ");
        print_condition(generator, 0);
        printf(") goto label%u;\n", BELOW(generator, LABEL_COUNT));
    } else {
        const char *opening = kind < 11    ? "if ("
                              : kind == 11 ? "while (fuel-- > 0 && "
                              : kind == 12 ? "do { if ("
                                           : "switch (7 & ";
        printf("    %s", opening);
        kind == 13 ? print_integer(generator, U32, 1) : print_condition(generator, BELOW(generator, 2));
        printf(") {\n");
        for (unsigned i = 0, count = 1 + BELOW(generator, kind == 13 ? 6 : 3); i < count; i++) {
            if (kind == 13)
                printf(i == 4 ? "    default:;\n" : "    case %u:;\n", i);
            print_statement(generator, depth - 1, labels_placed);
            printf("%s", kind == 13 && BELOW(generator, 3) ? "    break;\n"
                         : kind == 10 && i == 0            ? "    } else {\n"
                                                           : "");
        }
        printf(kind == 12 ? "    } } while (fuel-- %% 4 > 0);\n" : "    }\n");
    }
}

static void print_control_flow(Generator *generator)
{
    declare_integers(generator, BELOW(generator, 3) ? 4 : 30);
    printf("    int fuel = 25;\n    Record s = {.word = a}, t = {.word = b, .low = c}, *q = &s;\n");
    add_atom(generator, U64, "s.word");
    add_atom(generator, U8, "s.bytes[%u]", BELOW(generator, 8));
    add_atom(generator, I16, "t.halves[%s]", PICK(generator, "1", "c & 3"));
    add_atom(generator, I32, "t.low");
    add_atom(generator, U32, "q->high");
    add_atom(generator, U32, "array_u32[%s]", PICK(generator, "1", "b & 1"));
    unsigned labels_placed = 0;
    for (unsigned count = 3 + BELOW(generator, 8); count > 0; count--)
        print_statement(generator, 2, &labels_placed);
    while (labels_placed < LABEL_COUNT)
        printf("label%u:;\n", labels_placed++);
    for (unsigned i = 0; i < generator->atom_count; i++)
        printf("    r = r * 31 + %s;\n", generator->atoms[i].text);
}

void print_function(Generator *generator, unsigned number)
{
    static void (*const kinds[])(Generator *) = {
        print_expressions, print_expressions, print_expressions, print_expressions, print_floating_point,
        print_vectors,     print_vectors,     print_array_loop,  print_array_loop,  print_control_flow};
    printf("\nu64 f%u(u64 a, u64 b, u64 c)\n{\n    u64 r = 0;\n", number);
    kinds[number % (sizeof kinds / sizeof *kinds)](generator);
    printf("    return r;\n}\n");
}
