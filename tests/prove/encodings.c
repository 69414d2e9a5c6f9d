/* Each encoding of each primitive agrees with the evaluator. With the operands pinned to sample values, the solver must
 * find the evaluator's result possible in every encoding, or it would prove false rules; and in the exact encoding it
 * must find any other result impossible. So must the decision diagrams, of the operations that they spell out. */
#include "harness/check.h"
#include "prove/cases.h"
#include "prove/circuit.h"
#include "prove/prove.h"
#include "prove/restate.h"
#include "prove/smt.h"
#include "prove/solver.h"
#include "support/floats.h"

enum { SAMPLE_COUNT = 5, OWN_SAMPLE_COUNT = 60, STATUS_SKIPPED = 77 };

typedef struct {
    uint64_t random;
    Formula formula;
    Expressions pins;
    Expression agrees;
} Batch;

static Wide random_bits(Batch *batch, unsigned width, bool as_float)
{
    Wide noise = (Wide)next_random(&batch->random) << 64 | next_random(&batch->random), bit = (Wide)1 << noise % width;
    if (as_float) {
        long double number = (long double)(int16_t)noise / (1 << noise % 13);
        const Wide choices[] = {float_to_bits(number, width), float_to_bits(number * number * 1e5L, width), 0, 5,
                                infinity_bits(width),         infinity_bits(width) | quiet_bit(width)};
        return choices[random_below(&batch->random, 2) ? 0 : random_below(&batch->random, COUNT_OF(choices))] ^
               (noise >> 100 & 1) << (width - 1);
    }
    const Wide choices[] = {noise, noise % (width + 2),   noise % width, bit, bit, -bit, bit - 1, 0, -1,
                            1,     (Wide)1 << (width - 1)};
    return choices[random_below(&batch->random, COUNT_OF(choices))] & wide_mask(width);
}

static Expression pinned(Batch *batch, Expression constant)
{
    Formula *formula = &batch->formula;
    Expression unknown = make_unknown(formula, (Unknown){.subject = batch->pins.count}, width_of(formula, constant));
    Expression pin = make_binary(formula, PRIMITIVE_EQ, unknown, constant);
    list_push(formula->arena, &batch->pins, pin);
    return unknown;
}

static unsigned operand_count_of(Primitive op)
{
    if (op == PRIMITIVE_FLOAT_FMA)
        return 3;
    return op <= PRIMITIVE_SLE || (op >= PRIMITIVE_FOEQ && op <= PRIMITIVE_FLOAT_DIV) ? 2 : 1;
}

static void add_sample(Batch *batch, Primitive op, unsigned from, unsigned to)
{
    Formula *formula = &batch->formula;
    bool takes_floats =
        op >= PRIMITIVE_FOEQ && op != PRIMITIVE_FLOAT_FROM_SIGNED && op != PRIMITIVE_FLOAT_FROM_UNSIGNED;
    Form known = {.op = op, .width = to, .count = operand_count_of(op)};
    for (unsigned i = 0; i < known.count; i++)
        known.operands[i] = make_constant(formula, random_bits(batch, from, takes_floats), from);
    Form unknown = known;
    for (unsigned i = 0; i < known.count; i++)
        unknown.operands[i] =
            i == 0 || random_below(&batch->random, 3) ? pinned(batch, known.operands[i]) : known.operands[i];
    if (can_round(op)) {

        known.operands[known.count] = unknown.operands[known.count] =
            make_constant(formula, random_below(&batch->random, 4), 32);
        known.operands[known.count + 1] = unknown.operands[known.count + 1] =
            make_constant(formula, infinity_bits(to) | quiet_bit(to), to);
        known.count = unknown.count += 2;
    }
    batch->agrees =
        make_and(formula, batch->agrees,
                 make_binary(formula, PRIMITIVE_EQ, make_form(formula, unknown), make_form(formula, known)));
}

typedef enum { IN_BITS, IN_INTEGERS, IN_POSITIONS, IN_BOTH, IN_INDICES, IN_PRODUCTS, IN_REALS } Encoding;

static Answer ask(Solver *solver, Batch *batch, Encoding encoding, Expression last)
{
    list_push(batch->formula.arena, &batch->pins, last);
    Question question = pose_question(&batch->formula, batch->pins);
    Output query = {0};
    write_format(&query, "(reset)\n(set-option :rlimit %u)\n", encoding == IN_BITS ? 0 : 300000);
    if (encoding == IN_BITS)
        write_in_bit_vectors(&query, &question);
    else
        write_in_integers(&query, &question, (Spelling)(encoding - IN_INTEGERS));
    write_text(&query, encoding == IN_POSITIONS || encoding == IN_BOTH
                           ? "(check-sat)\n"
                           : "(check-sat-using (then simplify solve-eqs simplify smt))\n");
    Answer answer = ask_solver(solver, &query, &question, NULL);
    CHECK(!solver->has_broken, "z3 could not read\n%s", output_text(&query));
    output_free(&query);
    batch->pins.count--;
    return answer;
}

static void check_primitive(Solver *solver, Primitive op, unsigned from, unsigned to, Arena scratch)
{
    Batch batch = {
        .random = pair_key(op, from << 8 | to), .formula = create_formula(&scratch), .agrees = TRUE_EXPRESSION};
    for (unsigned i = 0; i < SAMPLE_COUNT; i++)
        add_sample(&batch, op, from, to);
    CHECK(ask(solver, &batch, IN_BITS, make_not(&batch.formula, batch.agrees)) == ANSWER_NO,
          "primitive %u from %u to %u bits", op, from, to);
    for (Encoding encoding = IN_BITS; encoding <= IN_REALS; encoding++)
        if (encoding == IN_BITS || (encoding == IN_REALS) == (op >= PRIMITIVE_FOEQ))
            CHECK(ask(solver, &batch, encoding, batch.agrees) != ANSWER_NO,
                  "primitive %u from %u to %u bits, encoding %u", op, from, to, encoding);
}

/* The operands' bits are put straight into the circuit, since restating would fold the operation before it got there.
 */
static void check_circuit(Primitive op, unsigned from, unsigned to, uint64_t seed, Arena scratch)
{
    Batch batch = {.random = seed, .formula = create_formula(&scratch), .agrees = TRUE_EXPRESSION};
    add_sample(&batch, op, from, to);
    list_push(&scratch, &batch.pins, batch.agrees);
    Question question = pose_question(&batch.formula, batch.pins);
    Circuit circuit = create_circuit(&question, &scratch);
    circuit.spells_products = true;
    circuit.diagrams.budget = INT32_MAX;
    for (uint32_t i = 0; i + 1 < batch.pins.count; i++) {
        const Expression *sides = form_at(&batch.formula, batch.pins.items[i])->operands;
        bits_of(&circuit, sides[1]);
        circuit.bits[question.positions[sides[0]]] = circuit.bits[question.positions[sides[1]]];
    }
    Diagram agrees = *bits_of(&circuit, batch.agrees);
    CHECK(circuit.opaque.count ? agrees != NEVER : agrees == ALWAYS, "the circuit of primitive %u from %u to %u bits",
          op, from, to);
}

/* Bounds pin the operands here, which leaves the operation to the identities and to the splitting into cases. */
static void check_cases(Primitive op, unsigned from, unsigned to, uint64_t seed, Arena scratch)
{
    Batch batch = {.random = seed, .formula = create_formula(&scratch), .agrees = TRUE_EXPRESSION};
    Formula *formula = &batch.formula;
    add_sample(&batch, op, from, to);
    Expression is_pinned = TRUE_EXPRESSION;
    for (uint32_t i = 0; i < 2 * batch.pins.count; i++) {
        const Expression *sides = form_at(formula, batch.pins.items[i / 2])->operands;
        is_pinned = make_and(formula, is_pinned, make_binary(formula, PRIMITIVE_ULE, sides[i % 2], sides[1 - i % 2]));
    }
    Expression both = make_and(formula, is_pinned, batch.agrees);
    Question question = pose_question(formula, (Expressions){&both, 1, 1});
    question = restate(&question, TRUE_EXPRESSION, MERGE_POLYNOMIALS, &scratch);
    CHECK(!refute_by_cases(&question, SPLIT_ANYTHING, 20000, scratch), "the cases of primitive %u from %u to %u bits",
          op, from, to);
}

int main(void)
{
    static const unsigned integers[] = {4, 8, 32, 128}, floats[] = {16, 32, 64, 80};
    bool has_solver = is_solver_installed();
    Arena arena = arena_create();
    ProofCache cache = open_proof_cache(NULL);
    Solver solver = {.cache = &cache};
    for (Primitive op = PRIMITIVE_ADD; op < PRIMITIVE_READ; op++)
        for (unsigned i = 0; i < COUNT_OF(integers) && op != PRIMITIVE_SELECT && op != PRIMITIVE_FREEZE; i++) {
            bool from_integer = op == PRIMITIVE_FLOAT_FROM_SIGNED || op == PRIMITIVE_FLOAT_FROM_UNSIGNED;
            bool converts = (op >= PRIMITIVE_ZEXT && op <= PRIMITIVE_TRUNC) || op >= PRIMITIVE_FLOAT_CONVERT;
            unsigned from = (op < PRIMITIVE_FOEQ || from_integer ? integers : floats)[i];
            unsigned to =
                (can_round(op) ? floats : integers)[converts && !from_integer ? (i + 1) % COUNT_OF(integers) : i];
            to = is_comparison_form(op) ? 1 : to;
            for (unsigned sample = 0; sample < OWN_SAMPLE_COUNT; sample++) {
                check_circuit(op, from, to, pair_key(op, sample << 8 | i), arena);
                check_cases(op, from, to, pair_key(op, sample << 8 | i), arena);
            }
            if (has_solver)
                check_primitive(&solver, op, from, to, arena);
        }
    stop_solver(&solver);
    close_proof_cache(&cache);
    arena_destroy(&arena);
    if (!has_solver)
        puts("z3 is not installed");
    return has_solver ? 0 : STATUS_SKIPPED;
}
