/* Translates GNU C's extended inline assembly into one instruction. Its operands stand in the template's order, and are
 * followed by the clobbers, as early outputs that nothing reads. */
#include "x86_64/constraints.h"

enum { MOST_IN_GNU_C = 30, MAX_ITEMS = 3 * MOST_IN_GNU_C + 16 + VECTOR_REGISTERS + MASK_REGISTERS };

typedef struct {
    MachineFunction *mf;
    const InlineAssembly *assembly;
    MachineOperand items[MAX_ITEMS]; /* an address takes up to three */
    uint32_t count;
    uint8_t starts[MOST_IN_GNU_C];  /* by operand of the template */
    uint8_t tied_inputs[MAX_ITEMS]; /* by item: the one that shares its register, or 0 */
    uint32_t stacked;               /* a bit for each operand that goes through a slot, for want of registers */
    uint16_t clobbered[BANK_MASK + 1];
    uint16_t named; /* the general registers that operands or clobbers insist on */
} AsmTranslation;

static _Noreturn void refuse(const AsmTranslation *translation, const char *reason)
{
    report_fatal(translation->mf->fn->module->diagnostics, translation->mf->position, "%s", reason);
}

static bool is_in_some_register(const MachineFunction *mf, const AsmOperand *operand)
{
    return operand->kind != ASM_MEMORY && tie_of_constraint(operand->constraint) < 0 &&
           condition_of_constraint(mf, operand->constraint) < 0;
}

static void check_type(const AsmTranslation *translation, const AsmOperand *operand)
{
    const MachineFunction *mf = translation->mf;
    Type type = is_pointer(operand->type) ? as_integer(operand->type) : operand->type;
    if (x86_register_type(mf->fn, type) != type || type == TYPE_F80 || lane_bits(type) < 8 ||
        (operand->kind == ASM_MEMORY && type != TYPE_I64))
        refuse_constraint(mf, operand->constraint);
    if (condition_of_constraint(mf, operand->constraint) >= 0 &&
        (operand->kind != ASM_OUTPUT || class_of_type(type).bank != BANK_GENERAL))
        refuse_constraint(mf, operand->constraint);
}

/* These come first, so that an operand with a choice of a few registers can avoid them. */
static void note_named_registers(AsmTranslation *translation)
{
    const InlineAssembly *assembly = translation->assembly;
    for (uint32_t i = 0; i < assembly->clobber_count; i++) {
        RegisterDemand demand = demand_of_clobber(translation->mf, assembly->clobbers[i]);
        translation->clobbered[demand.bank] |= demand.choices;
    }
    /* As in gcc, the stack pointer must be left as it was, whatever the list says. */
    translation->named = translation->clobbered[BANK_GENERAL] &= ~(1 << RSP);
    for (const AsmOperand *operand = assembly->operands; operand < assembly->operands + assembly->operand_count;
         operand++) {
        check_type(translation, operand);
        if (!is_in_some_register(translation->mf, operand) || !strpbrk(operand->constraint, "abcdSD{"))
            continue;
        RegisterDemand demand = demand_of_operand(translation->mf, operand);
        if (demand.bank == BANK_GENERAL && is_power_of_two(demand.choices))
            translation->named |= demand.choices;
    }
}

static MachineOperand meet_demand(AsmTranslation *translation, MachineOperand operand, RegisterDemand demand)
{
    if (!demand.choices)
        return operand;
    uint16_t untaken = demand.choices & ~translation->named;
    unsigned index = (unsigned)__builtin_ctz(untaken ? untaken : demand.choices);
    translation->named |= (demand.bank == BANK_GENERAL) << index;
    return fixed_in(operand, bank_register(demand.bank, index));
}

static Value create_in_bank(const AsmTranslation *translation, X86Bank bank, Type type)
{
    if (bank == BANK_GENERAL && type_bits(type) > 64)
        refuse(translation, "an operand of this asm does not fit a general register");
    return bank == class_of_type(type).bank ? create_temporary(translation->mf, type)
                                            : create_value(translation->mf, (RegisterClass){bank, 1, 1, 8});
}

static void emit_transfer(MachineFunction *mf, Value to, Value from)
{
    bool is_in_one_bank = class_of(mf, to).bank == class_of(mf, from).bank;
    EMIT(mf, is_in_one_bank ? MACHINE_COPY : X86_SCALAR_MOVQ, TYPE_I64, writing(to), reading(from));
}

/* A number, or a symbol plus one. */
static bool find_constant(const Function *fn, NodeId id, MachineOperand *constant)
{
    bool is_sum = node_op(fn, id) == X86_ADD && is_immediate(fn, operand(fn, id, 1));
    NodeId base = is_sum ? operand(fn, id, 0) : id;
    if (is_simple_constant(fn, id) && class_of_type(node_type(fn, id)).bank == BANK_GENERAL)
        *constant = immediate_of(fn, id);
    else if (node_op(fn, base) == OP_GLOBAL && !is_thread_local(fn, base))
        *constant = place(OPERAND_SYMBOL, (uint32_t)fn->nodes[base].immediate,
                          is_sum ? (int32_t)signed_constant(fn, operand(fn, id, 1)) : 0);
    else
        return false;
    return true;
}

static MachineOperand read_in_bank(const AsmTranslation *translation, NodeId id, X86Bank bank, bool must_be_copy)
{
    MachineFunction *mf = translation->mf;
    MachineOperand read = read_node(mf, id);
    if (bank == class_of(mf, read.value).bank && !must_be_copy)
        return read;
    Value moved = create_in_bank(translation, bank, node_type(mf->fn, id));
    emit_transfer(mf, moved, read.value);
    return reading(moved);
}

/* How many general registers are in use while the inputs are read, and while the outputs are written. */
typedef struct {
    unsigned reading, writing;
} Pressure;

/* A tied input is counted with its output. */
static Pressure pressure_of(const AsmTranslation *translation, uint32_t number, NodeId input)
{
    const InlineAssembly *assembly = translation->assembly;
    const AsmOperand *described = &assembly->operands[number];
    const MachineFunction *mf = translation->mf;
    MachineOperand constant;
    if (described->kind == ASM_MEMORY)
        return (Pressure){node_op(mf->fn, input) != OP_SLOT, node_op(mf->fn, input) != OP_SLOT};
    if (!is_in_some_register(mf, described) ||
        (input && find_constant(mf->fn, input, &constant) && allows_constant(described->constraint, &constant)) ||
        demand_of_operand(mf, described).bank != BANK_GENERAL)
        return (Pressure){0, 0};
    bool is_read = described->kind == ASM_INPUT || strchr(described->constraint, '&');
    for (uint32_t i = number + 1; i < assembly->operand_count; i++)
        is_read |= tie_of_constraint(assembly->operands[i].constraint) == number;
    return (Pressure){is_read, described->kind == ASM_OUTPUT};
}

/* While the registers are too few, the last operands whose constraints allow memory give theirs up. */
static void choose_stacked_operands(AsmTranslation *translation, NodeId id)
{
    enum { SURELY_FREE = 13 }; /* all but the stack pointer, the frame pointer and the base of a realigned frame */
    const InlineAssembly *assembly = translation->assembly;
    unsigned lost = (unsigned)__builtin_popcount(translation->clobbered[BANK_GENERAL]);
    Pressure each[MOST_IN_GNU_C], total = {lost, lost};
    for (uint32_t i = 0, inputs = 0; i < assembly->operand_count; i++) {
        bool is_output = assembly->operands[i].kind == ASM_OUTPUT;
        each[i] = pressure_of(translation, i, is_output ? NO_NODE : operand(translation->mf->fn, id, inputs++));
        total.reading += each[i].reading;
        total.writing += each[i].writing;
    }
    for (uint32_t i = assembly->operand_count; i--;) {
        const AsmOperand *described = &assembly->operands[i];
        bool helps =
            (each[i].reading && total.reading > SURELY_FREE) || (each[i].writing && total.writing > SURELY_FREE);
        if (!helps || described->kind == ASM_MEMORY || !strpbrk(described->constraint, "mogX") ||
            strchr(described->constraint, '{') || class_of_type(described->type).bank != BANK_GENERAL)
            continue;
        translation->stacked |= 1U << i;
        total.reading -= each[i].reading;
        total.writing -= each[i].writing;
    }
}

/* An input that is tied to a stacked output shares its slot. */
static bool is_stacked(const AsmTranslation *translation, uint32_t number)
{
    const AsmOperand *described = &translation->assembly->operands[number];
    long tie = described->kind == ASM_INPUT ? tie_of_constraint(described->constraint) : -1;
    return translation->stacked >> (tie >= 0 && tie < number ? tie : number) & 1;
}

static MachineOperand stacked_operand(const AsmTranslation *translation, uint32_t number, NodeId input)
{
    MachineFunction *mf = translation->mf;
    MachineOperand slot =
        translation->stacked >> number & 1
            ? memory_at(place(OPERAND_SLOT, create_frame_slot(mf, 8, 8), 0))
            : translation
                  ->items[translation->starts[tie_of_constraint(translation->assembly->operands[number].constraint)]];
    if (input)
        EMIT(mf, X86_MOV, TYPE_I64, slot, read_in_bank(translation, input, BANK_GENERAL, false));
    return slot;
}

static MachineOperand tied_input(AsmTranslation *translation, uint32_t number, NodeId id)
{
    const char *constraint = translation->assembly->operands[number].constraint;
    long tie = tie_of_constraint(constraint);
    uint8_t item = tie < number ? translation->starts[tie] : 0;
    const MachineOperand *output = &translation->items[item];
    if (tie >= number || !names_value(output) || !(output->flags & WRITES) || translation->tied_inputs[item])
        refuse_constraint(translation->mf, constraint);
    translation->tied_inputs[item] = translation->count;
    /* Operands that read one value may share its register, which they must not do with an early output. */
    MachineOperand read =
        read_in_bank(translation, id, class_of(translation->mf, output->value).bank, output->flags & IS_EARLY);
    read.tie = item;
    return with_flags(output->flags & IS_FIXED ? fixed_in(read, output->reg) : read, IS_TIED);
}

static MachineOperand input_operand(AsmTranslation *translation, uint32_t number, NodeId id)
{
    const AsmOperand *input = &translation->assembly->operands[number];
    MachineOperand constant;
    if (find_constant(translation->mf->fn, id, &constant) && allows_constant(input->constraint, &constant))
        return constant;
    if (tie_of_constraint(input->constraint) >= 0)
        return tied_input(translation, number, id);
    RegisterDemand demand = demand_of_operand(translation->mf, input);
    return meet_demand(translation, read_in_bank(translation, id, demand.bank, false), demand);
}

static MachineOperand output_operand(AsmTranslation *translation, const AsmOperand *output, Value result)
{
    MachineFunction *mf = translation->mf;
    if (condition_of_constraint(mf, output->constraint) >= 0)
        return immediate(0);
    RegisterDemand demand = demand_of_operand(mf, output);
    /* A way to read the stack pointer, in which no value may live on. */
    if (is_stack_pointer(demand))
        return physical(RSP, 1, WRITES);
    bool is_direct = result && class_of(mf, result).bank == demand.bank;
    MachineOperand written = writing(is_direct ? result : create_in_bank(translation, demand.bank, output->type));
    return meet_demand(translation, with_flags(written, strchr(output->constraint, '&') ? IS_EARLY : 0), demand);
}

static void add_operands(AsmTranslation *translation, NodeId id)
{
    MachineFunction *mf = translation->mf;
    for (uint32_t i = 0, inputs = 0, outputs = 0; i < translation->assembly->operand_count; i++) {
        const AsmOperand *described = &translation->assembly->operands[i];
        Operands group = {.count = 0};
        outputs += described->kind == ASM_OUTPUT;
        if (described->kind == ASM_MEMORY)
            add_address(mf, &group, operand(mf->fn, id, inputs++), 0);
        else if (is_stacked(translation, i))
            add_operand(&group,
                        stacked_operand(translation, i,
                                        described->kind == ASM_INPUT ? operand(mf->fn, id, inputs++) : NO_NODE));
        else if (described->kind == ASM_INPUT)
            add_operand(&group, input_operand(translation, i, operand(mf->fn, id, inputs++)));
        else
            add_operand(&group, output_operand(translation, described, result_value(mf, id, outputs - 1)));
        translation->starts[i] = translation->count;
        memcpy(translation->items + translation->count, group.items, group.count * sizeof *group.items);
        translation->count += group.count;
    }
    for (X86Bank bank = BANK_GENERAL; bank <= BANK_MASK; bank++) {
        for (unsigned left = translation->clobbered[bank]; left; left &= left - 1) {
            MachineOperand lost = value_operand(create_value(mf, (RegisterClass){bank, 1, 1, 8}), WRITES | IS_EARLY);
            translation->items[translation->count++] = fixed_in(lost, bank_register(bank, __builtin_ctz(left)));
        }
    }
}

static bool may_share_register(const AsmTranslation *translation, uint32_t first, uint32_t second)
{
    const MachineOperand *one = &translation->items[first], *other = &translation->items[second];
    if ((one->flags ^ other->flags) & WRITES)
        return !((one->flags | other->flags) & IS_EARLY) || translation->tied_inputs[first] == second;
    return one->flags & READS && one->value == other->value;
}

static void check_fixed_registers(const AsmTranslation *translation)
{
    const MachineOperand *items = translation->items;
    for (uint32_t second = 0; second < translation->count; second++)
        for (uint32_t first = 0; first < second; first++)
            if (items[first].flags & items[second].flags & IS_FIXED && items[first].reg == items[second].reg &&
                !may_share_register(translation, first, second))
                refuse(translation, "the operands and clobbers of this asm ask for one register twice");
}

static void deliver_outputs(const AsmTranslation *translation, NodeId id)
{
    MachineFunction *mf = translation->mf;
    for (uint32_t i = 0, index = 0; i < translation->assembly->operand_count; i++) {
        const AsmOperand *described = &translation->assembly->operands[i];
        Value result = described->kind == ASM_OUTPUT ? result_value(mf, id, index++) : NO_VALUE;
        const MachineOperand *written = &translation->items[translation->starts[i]];
        if (!result)
            continue;
        if (is_stacked(translation, i)) {
            EMIT(mf, X86_MOV, TYPE_I64, writing(result), *written);
        } else if (written->kind == OPERAND_IMMEDIATE) {
            Value bit = create_temporary(mf, TYPE_I8);
            EMIT(mf, X86_SET, TYPE_I8, writing(bit))->detail = condition_of_constraint(mf, described->constraint);
            EMIT(mf, X86_MOVZB, TYPE_I32, writing(result), sized(reading(bit), 1));
        } else if (!names_value(written)) {
            EMIT(mf, X86_MOV, TYPE_I64, writing(result), physical(written->reg, 1, READS));
        } else if (written->value != result) {
            emit_transfer(mf, result, written->value);
        }
    }
}

void translate_inline_assembly(MachineFunction *mf, NodeId id, Value result)
{
    (void)result;
    uint32_t number = (uint32_t)mf->fn->nodes[id].immediate;
    AsmTranslation translation = {.mf = mf, .assembly = &mf->fn->module->assemblies.items[number]};
    if (translation.assembly->operand_count > MOST_IN_GNU_C)
        report_fatal(mf->fn->module->diagnostics, mf->position, "inline assembly has more than %d operands",
                     MOST_IN_GNU_C);
    note_named_registers(&translation);
    choose_stacked_operands(&translation, id);
    add_operands(&translation, id);
    check_fixed_registers(&translation);
    emit(mf, X86_INLINE_ASSEMBLY, TYPE_VOID, translation.items, translation.count)->detail = number;
    deliver_outputs(&translation, id);
    state_of(mf)->named_by_assembly |= translation.named;
}
