/* Entries, calls and returns. Arguments take v0 to v30, a word each, and then the stack from the stack pointer up;
 * results start at v0. A function is handed only those inputs of the launch that it may need. */
#include "amdgpu/translate/translate.h"

enum { MAX_PASSED = ARGUMENT_REGISTERS + MAX_ABI_RESULTS + INPUT_COUNT + 2 };

typedef struct {
    MachineOperand items[MAX_PASSED];
    unsigned count;
} Passed;

static Register input_register(Input input)
{
    return input == INPUT_THREAD_IDS ? THREAD_IDS : input < INPUT_BLOCK_X ? S0 + 4 + 2 * input : S0 + 8 + input;
}

Value input_value(MachineFunction *mf, Input input)
{
    GpuFunction *gpu = gpu_of(mf);
    Value *value = &gpu->operands->inputs[input];
    if (!*value)
        *value = new_value(mf, input == INPUT_THREAD_IDS ? VECTOR_BANK : SCALAR_BANK, input_words(input));
    gpu->resources.inputs |= 1 << input;
    return *value;
}

/* The words from `position` on that can travel as one value: all of them, unless they start at an odd register or do
 * not all get one. */
static unsigned words_together(unsigned position, unsigned left, unsigned limit)
{
    return position % 2 == 0 && position + left <= limit ? left : 1;
}

/* Where each word of some arguments or results goes: a register, or from `limit` on a word of the stack. */
typedef struct {
    unsigned *of_word;
    unsigned limit, stack_words;
} Places;

static unsigned parameter_words(const Function *fn, const Parameter *parameter)
{
    Type part;
    uint32_t parts = legal_parts(fn, &amdgpu_backend.legality, parameter->type, &part);
    return parts * word_count(part);
}

static Places place_words(MachineFunction *mf, const Parameter *parameters, uint32_t count, unsigned limit)
{
    unsigned total = 0, registers = 0;
    for (uint32_t i = 0; i < count; i++)
        total += parameter_words(mf->fn, &parameters[i]);
    Places places = {arena_raw_array(mf->arena, unsigned, total), limit, 0};
    for (unsigned round = 0; round <= PASS_LAST; round += PASS_LAST) {
        for (uint32_t i = 0, word = 0; i < count; i++) {
            for (uint32_t end = word + parameter_words(mf->fn, &parameters[i]); word < end; word++)
                if ((parameters[i].flags & PASS_LAST) == round)
                    places.of_word[word] = registers < limit && !(parameters[i].flags & PASS_ON_STACK)
                                               ? registers++
                                               : limit + places.stack_words++;
        }
    }
    return places;
}

static Places place_arguments(MachineFunction *mf, const Signature *signature)
{
    return place_words(mf, signature->parameters, signature->is_kernel ? 0 : signature->parameter_count,
                       ARGUMENT_REGISTERS);
}

static Places place_results(MachineFunction *mf, const Signature *signature)
{
    return place_words(mf, signature->results, signature->result_count, MAX_ABI_RESULTS);
}

/* ---- Sending ---- */

static void pass_operand(MachineFunction *mf, Passed *passed, MachineOperand source, unsigned words, Register reg)
{
    if (source.kind != OPERAND_REGISTER || source.width ||
        is_vector_operand(mf, &source) != (register_bank(reg) == VECTOR_BANK)) {
        Value whole = new_value(mf, register_bank(reg), words);
        copy_into(mf, whole, source);
        source = reading(whole);
    }
    passed->items[passed->count++] = fixed_in(source, reg);
}

static bool is_made_whole(const MachineFunction *mf, Part part, unsigned words)
{
    return word_count(node_type(mf->fn, part.node)) == words && has_lane_flag(mf, part.node, IS_VECTOR) &&
           !only_moves_bits(node_op(mf->fn, part.node));
}

/* A tuple is never put together only to be passed. */
static void pass_operands(MachineFunction *mf, Passed *passed, NodeId id, uint32_t first, Places places)
{
    const Function *fn = mf->fn;
    const unsigned *position = places.of_word, limit = places.limit;
    for (uint32_t i = first; i < operand_count(fn, id); i++) {
        NodeId argument = operand(fn, id, i);
        unsigned words = word_count(node_type(fn, argument));
        Part whole = trace_part(mf, (Part){argument, 0}, words * WORD_BITS);
        if (words > 1 && words_together(*position, words, limit) == words && is_made_whole(mf, whole, words)) {
            pass_operand(mf, passed, read_node(mf, argument), words, V0 + *position);
            position += words;
            continue;
        }
        for (unsigned word = 0; word < words; word++, position++) {
            if (*position >= limit)
                emit_stack_access(mf, GPU_STORE, read_in_bank(mf, argument, word, 1, VECTOR_BANK), STACK_POINTER,
                                  immediate((*position - limit) * WORD_BYTES));
            else if (node_op(fn, argument) != OP_POISON)
                pass_operand(mf, passed, read_words(mf, argument, word, 1), 1, V0 + *position);
        }
    }
}

void gpu_translate_return(MachineFunction *mf, NodeId id)
{
    Passed passed = {.count = 0};
    pass_operands(mf, &passed, id, 0, place_results(mf, function_signature(mf->fn)));
    emit_gpu(mf, gpu_of(mf)->is_kernel ? AMDGPU_END_PROGRAM : GPU_RETURN, TYPE_VOID, 0, passed.items, passed.count);
}

/* ---- Receiving ---- */

/* Values that arrive in consecutive registers, and perhaps on the stack after them. */
typedef struct {
    Value *values; /* NO_VALUE where unused */
    uint8_t *words;
    uint32_t count;
} Arrivals;

static Arrivals list_arrivals(MachineFunction *mf, NodeId call, const Parameter *parameters, uint32_t count)
{
    List(Value) values = {0};
    List(uint8_t) words = {0};
    for (uint32_t i = 0; i < count; i++) {
        Type part;
        for (uint32_t parts = legal_parts(mf->fn, &amdgpu_backend.legality, parameters[i].type, &part); parts > 0;
             parts--) {
            Value value = call ? result_value(mf, call, values.count) : parameter_value(mf, values.count);
            list_push(mf->arena, &values, value);
            list_push(mf->arena, &words, word_count(part));
        }
    }
    return (Arrivals){values.items, words.items, values.count};
}

/* Emits `op`, which writes the registers, and then puts together what did not arrive whole. */
static Instruction *receive(MachineFunction *mf, Opcode op, Passed *passed, Arrivals arrivals, Places places)
{
    Value pieces[MAX_ABI_RESULTS];
    const unsigned *position = places.of_word, limit = places.limit;
    for (uint32_t i = 0; i < arrivals.count; position += arrivals.words[i++]) {
        unsigned step = words_together(*position, arrivals.words[i], limit);
        for (unsigned at = *position; at < *position + arrivals.words[i] && at < limit && arrivals.values[i];
             at += step) {
            pieces[at] = step == arrivals.words[i] ? arrivals.values[i] : new_value(mf, VECTOR_BANK, 1);
            passed->items[passed->count++] = fixed_in(writing(pieces[at]), V0 + at);
        }
    }
    Instruction *emitted = emit_gpu(mf, op, TYPE_VOID, 0, passed->items, passed->count);

    position = places.of_word;
    for (uint32_t i = 0; i < arrivals.count; position += arrivals.words[i++]) {
        if (!arrivals.values[i] || (*position < limit && pieces[*position] == arrivals.values[i]))
            continue;
        MachineOperand words[MAX_TUPLE_WORDS];
        for (unsigned word = 0; word < arrivals.words[i]; word++) {
            unsigned at = position[word];
            words[word] = reading(at < limit ? pieces[at] : new_value(mf, VECTOR_BANK, 1));
            if (at >= limit)
                emit_stack_access(mf, GPU_LOAD, writing(words[word].value), frame_register(mf),
                                  immediate((at - limit) * WORD_BYTES));
        }
        collect(mf, arrivals.values[i], words, arrivals.words[i]);
    }
    return emitted;
}

void amdgpu_translate_entry(MachineFunction *mf)
{
    GpuFunction *gpu = gpu_of(mf);
    Passed passed = {.count = 0};
    /* A kernel gets only the inputs that it asks for, side by side. */
    Register next = S0;
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (!gpu->operands->inputs[input])
            continue;
        Register reg = !gpu->is_kernel ? input_register(input) : input == INPUT_THREAD_IDS ? V0 : next;
        passed.items[passed.count++] = fixed_in(writing(gpu->operands->inputs[input]), reg);
        next += input_words(input);
    }
    const Signature *signature = function_signature(mf->fn);
    Arrivals arrivals =
        list_arrivals(mf, NO_NODE, signature->parameters, gpu->is_kernel ? 0 : signature->parameter_count);
    Places places = place_arguments(mf, signature);
    receive(mf, GPU_ENTRY, &passed, arrivals, places);
    define_selectors(mf);
    gpu->incoming_bytes = places.stack_words * WORD_BYTES;
}

/* ---- Calls ---- */

static unsigned larger(unsigned first, unsigned second) { return first > second ? first : second; }

/* Functions are compiled callees first, so only a cycle, a pointer or another file leaves a callee unknown. Returns the
 * inputs that it needs. */
static unsigned note_callee(MachineFunction *mf, SymbolId symbol)
{
    enum { ASSUMED_STACK_BYTES = 16384 };
    Resources *own = &gpu_of(mf)->resources;
    Resources callee = symbol ? notes_on(mf->file, symbol)->resources : (Resources){0};
    if (!callee.is_known || !has_final_definition(mf->fn->module, symbol))
        callee = (Resources){
            false, true, true, (1 << INPUT_COUNT) - 1, VECTOR_REGISTERS, SCALAR_REGISTERS, ASSUMED_STACK_BYTES};
    own->has_unbounded_stack |= callee.has_unbounded_stack;
    own->may_use_lds |= callee.may_use_lds;
    own->vector_registers = larger(own->vector_registers, callee.vector_registers);
    own->scalar_registers = larger(own->scalar_registers, callee.scalar_registers);
    own->stack_bytes = larger(own->stack_bytes, callee.stack_bytes);
    return callee.inputs;
}

static MachineOperand input_for_callee(MachineFunction *mf, Input input)
{
    GpuFunction *gpu = gpu_of(mf);
    MachineOperand own = reading(input_value(mf, input));
    if (input != INPUT_ARGUMENTS || !gpu->is_kernel)
        return own;
    gpu->reads_hidden_arguments = true;
    MachineOperand halves[] = {reading(new_value(mf, SCALAR_BANK, 1)), reading(new_value(mf, SCALAR_BANK, 1))};
    EMIT_SCALAR(mf, GPU_ADD_LOW, writing(halves[0].value), part_of(own, 0, 1), immediate(hidden_offset(gpu)));
    EMIT_SCALAR(mf, GPU_ADD_HIGH, writing(halves[1].value), part_of(own, 1, 1), immediate(0));
    Value hidden = new_value(mf, SCALAR_BANK, 2);
    collect(mf, hidden, halves, 2);
    return reading(hidden);
}

void gpu_translate_call(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    Translator *translator = gpu_of(mf)->operands;
    SymbolId callee = direct_callee(fn, id);
    Passed passed = {.count = 1};
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
    pass_operands(mf, &passed, id, 1, place_arguments(mf, signature));
    unsigned inputs = note_callee(mf, callee);
    for (Input input = 0; input < INPUT_COUNT; input++)
        if (inputs >> input & 1)
            pass_operand(mf, &passed, input_for_callee(mf, input), input_words(input), input_register(input));
    passed.items[0] = callee ? reading(fresh_value_of(mf, operand(fn, id, 0)))
                             : read_in_bank(mf, operand(fn, id, 0), 0, 2, SCALAR_BANK);

    Instruction *call =
        receive(mf, GPU_CALL, &passed, list_arrivals(mf, id, signature->results, signature->result_count),
                place_results(mf, signature));
    call->clobbers = &translator->clobbered;
}
