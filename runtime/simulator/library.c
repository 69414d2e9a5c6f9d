/* Links and calls the library, and implements <stdlib.h> and <assert.h>. */
#include "simulator/library.h"
#include "simulator/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>

enum { MALLOC_ALIGNMENT = 16, MAX_ALIGNMENT = 1 << 20 };

static uint64_t take(Call *call, unsigned count)
{
    Operand operand = {.first = FIRST_VECTOR + call->next_register, .count = count};
    call->next_register += count;
    return read_certain(call->wave, &operand, call->lane, "a library function's argument");
}

uint32_t take_int(Call *call) { return take(call, 1); }
uint64_t take_long(Call *call) { return take(call, 2); }

const uint8_t *read_bytes(Call *call, uint64_t address, uint64_t size)
{
    if (!size)
        return (const uint8_t *)"";
    Span span = locate(call->wave, call->lane, address, size, READING);
    for (uint64_t i = 0; i < size; i++)
        if (span.doubts[i])
            fault(call->wave, call->lane, "a library function reads what was stored from an unwritten register");
    return span.bytes;
}

const char *read_string(Call *call, uint64_t address, uint64_t limit)
{
    if (!limit)
        return "";
    Span span = locate(call->wave, call->lane, address, 1, READING);
    size_t length = strnlen((const char *)span.bytes, limit < span.available ? limit : span.available);
    return (const char *)read_bytes(call, address, length < limit ? length + 1 : limit);
}

uint8_t *fill_bytes(Call *call, uint64_t address, uint64_t size)
{
    Span span = locate(call->wave, call->lane, address, size, WRITING);
    memset(span.doubts, 0, size);
    return span.bytes;
}

uint64_t allocate(Call *call, uint64_t size, uint64_t alignment)
{
    if (size > MAX_REGION_SIZE || alignment > MAX_ALIGNMENT || !is_power_of_two(alignment))
        return 0;
    return add_region(&call->wave->machine->program->memory, "a heap block", REGION_HEAP, size, alignment)->address;
}

static Region *find_block(Call *call, uint64_t address)
{
    Region *block = find_region(&call->wave->machine->program->memory, address);
    if (!block || block->kind != REGION_HEAP || block->address != address)
        fault(call->wave, call->lane, "the pointer is not to a live block from malloc");
    return block;
}

static uint64_t run_malloc(Call *call) { return allocate(call, take_long(call), MALLOC_ALIGNMENT); }

static uint64_t run_calloc(Call *call)
{
    uint64_t count = take_long(call), size;
    return __builtin_mul_overflow(count, take_long(call), &size) ? 0 : allocate(call, size, MALLOC_ALIGNMENT);
}

static uint64_t run_aligned_alloc(Call *call)
{
    uint64_t alignment = take_long(call);
    return allocate(call, take_long(call), alignment);
}

static uint64_t run_realloc(Call *call)
{
    uint64_t old = take_long(call), size = take_long(call), address = allocate(call, size, MALLOC_ALIGNMENT);
    if (old && address) {
        Region *from = find_block(call, old), *to = find_block(call, address);
        memcpy(to->bytes, from->bytes, size < from->size ? size : from->size);
        memcpy(to->doubts, from->doubts, size < from->size ? size : from->size);
        free_region(from);
    }
    return address;
}

static uint64_t run_free(Call *call)
{
    uint64_t address = take_long(call);
    if (address)
        free_region(find_block(call, address));
    return 0;
}

static uint64_t run_exit(Call *call) { finish(call->wave->machine, (int)take_int(call)); }

static uint64_t run_abort(Call *call)
{
    Place place = call->wave->instruction->place;
    fflush(stdout);
    fprintf(stderr, "%s:%u: lane %u: the program aborted\n", place.file, place.line, call->lane);
    finish(call->wave->machine, STATUS_ABORTED);
}

static uint64_t run_assert_fail(Call *call)
{
    const char *condition = read_string(call, take_long(call), UINT64_MAX);
    const char *file = read_string(call, take_long(call), UINT64_MAX);
    uint32_t line = take_int(call);
    const char *function = read_string(call, take_long(call), UINT64_MAX);
    fflush(stdout);
    fprintf(stderr, "%s:%u: %s: lane %u: assertion '%s' failed\n", file, line, function, call->lane, condition);
    finish(call->wave->machine, STATUS_ABORTED);
}

static uint64_t run_abs(Call *call)
{
    int64_t value = call->variant == I32 ? (int32_t)take_int(call) : (int64_t)take_long(call);
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* The host's generator, so that a program prints the same on both targets. */
static uint64_t run_rand(Call *call)
{
    (void)call;
    return rand();
}

static uint64_t run_srand(Call *call)
{
    srand(take_int(call));
    return 0;
}

static uint64_t run_atol(Call *call) { return strtoll(read_string(call, take_long(call), UINT64_MAX), NULL, 10); }

static uint64_t run_strto(Call *call)
{
    uint64_t address = take_long(call), end_address = take_long(call);
    const char *text = read_string(call, address, UINT64_MAX);
    char *end = (char *)text;
    uint64_t value = call->variant == F64   ? real_to_bits(strtod(text, &end), F64)
                     : call->variant == I64 ? (uint64_t)strtoll(text, &end, (int)take_int(call))
                                            : strtoull(text, &end, (int)take_int(call));
    address += end - text;
    if (end_address)
        memcpy(fill_bytes(call, end_address, sizeof address), &address, sizeof address);
    return value;
}

const LibraryFunction stdlib_functions[] = {
    {"malloc", run_malloc, 0},
    {"calloc", run_calloc, 0},
    {"realloc", run_realloc, 0},
    {"aligned_alloc", run_aligned_alloc, 0},
    {"free", run_free, 0},
    {"exit", run_exit, 0},
    {"_Exit", run_exit, 0},
    {"abort", run_abort, 0},
    {"__assert_fail", run_assert_fail, 0},
    {"abs", run_abs, I32},
    {"labs", run_abs, I64},
    {"llabs", run_abs, I64},
    {"rand", run_rand, 0},
    {"srand", run_srand, 0},
    {"atoi", run_atol, 0},
    {"atol", run_atol, 0},
    {"strtol", run_strto, I64},
    {"strtoll", run_strto, I64},
    {"strtoul", run_strto, U64},
    {"strtoull", run_strto, U64},
    {"strtod", run_strto, F64},
    {0},
};

static const LibraryFunction *const headers[] = {stdio_functions, string_functions, stdlib_functions};

/* A stub's `offsets` are a header and a function in it. A mathematical function has a `type` instead of a header. */
static void add_stub(Program *program, const char *name, int32_t header, int32_t function, Type type)
{
    Symbol *symbol = make_symbol(program, 0, intern_text(&program->names, name));
    if (symbol->is_defined)
        return;
    symbol->is_defined = true;
    symbol->value = code_address(program->code.count);
    list_push(
        NULL, &program->code,
        (Instruction){
            .unit = UNIT_LIBRARY, .type = type, .offsets = {header, function}, .place = {"library", 0}, .text = name});
}

void link_library(Program *program)
{
    for (size_t header = 0; header < COUNT_OF(headers); header++)
        for (int32_t i = 0; headers[header][i].name; i++)
            add_stub(program, headers[header][i].name, header, i, NO_TYPE);
    for (int32_t i = 0; math_function_name(i); i++) {
        add_stub(program, math_function_name(i), 0, i, F64);
        add_stub(program, arena_format(&program->arena, "%sl", math_function_name(i)), 0, i, F64);
        add_stub(program, arena_format(&program->arena, "%sf", math_function_name(i)), 0, i, F32);
    }
}

static void clobber(Wave *wave, unsigned first, unsigned end, uint64_t lanes)
{
    for (unsigned number = first; number < end; number++) {
        if (is_callee_saved(number))
            continue;
        wave->origins[number] = (Origin){0};
        FOR_EACH_LANE (lane, lanes)
            *cell_at(wave, number, lane) = UNWRITTEN;
    }
}

void call_library(Wave *wave, const Instruction *stub)
{
    const uint16_t *limits = wave->machine->program->register_limits;
    wait_for_memory(wave, 0, 0);
    FOR_EACH_LANE (lane, active_lanes(wave)) {
        const LibraryFunction *function = stub->type ? NULL : &headers[stub->offsets[0]][stub->offsets[1]];
        Call call = {.wave = wave, .lane = lane, .variant = function ? function->variant : 0};
        uint64_t result = function ? function->run(&call) : call_math_function(&call, stub->offsets[1], stub->type);
        write_registers(wave, FIRST_VECTOR, 2, lane, (Value){result, 0});
    }
    jump(wave, read_certain(wave, &(Operand){.first = RETURN_ADDRESS, .count = 2}, first_lane(wave), "a return"));
    clobber(wave, 0, RETURN_ADDRESS, 1);
    clobber(wave, STACK_POINTER, limits[0], 1);
    clobber(wave, VCC, VCC + 2, 1);
    clobber(wave, SCC, SCC + 1, 1);
    clobber(wave, FIRST_VECTOR + 2, FIRST_VECTOR + limits[1], active_lanes(wave));
    clobber(wave, FIRST_ACCUMULATOR, FIRST_ACCUMULATOR + limits[2], active_lanes(wave));
}
