/* Sets up waves as the hardware and the runtime would, and schedules them. Blocks run one after another. The waves
 * of a block take turns, so that one may spin on what another has yet to write. */
#include "simulator/launch.h"
#include "simulator/scanner.h"

#include <stdlib.h>

enum {
    TURN_LENGTH = 10000,
    MAIN_STACK_SIZE = 8 << 20,
    DYNAMIC_STACK_SIZE = 64 << 10,
    GFX942_LDS_SIZE = 64 << 10,
    GFX950_LDS_SIZE = 160 << 10,
    HIDDEN_SIZE = 256,
    KEEP_DENORMALS = 3,
};

/* The addresses that a wave is started with. */
typedef struct {
    uint64_t dispatch, arguments, hidden;
} Inputs;

typedef struct {
    Program *program;
    Name name;
    Place place;
} Kernel;

static Inputs prepare_inputs(Memory *memory, const Launch *launch)
{
    /* The first fields of the hidden arguments, and of an HSA dispatch packet. */
    struct {
        uint32_t block_counts[3];
        uint16_t block_sizes[3], remainders[3];
        uint64_t reserved[2], offsets[3];
        uint16_t dimensions;
    } hidden = {.dimensions = 1};
    struct {
        uint16_t header, dimensions, block_sizes[4];
        uint32_t thread_counts[3];
    } packet = {0};
    for (unsigned i = 0; i < 3; i++) {
        hidden.block_counts[i] = launch->grid[i];
        hidden.block_sizes[i] = packet.block_sizes[i] = launch->block[i];
        packet.thread_counts[i] = launch->grid[i] * launch->block[i];
        if (packet.thread_counts[i] > 1)
            hidden.dimensions = i + 1;
    }
    packet.dimensions = hidden.dimensions;

    uint32_t hidden_offset = align_up(launch->arguments_size, 8);
    Region *region = add_region(memory, "the kernel's arguments", REGION_CONSTANT, hidden_offset + HIDDEN_SIZE, 64);
    if (launch->arguments_size)
        memcpy(region->bytes, launch->arguments, launch->arguments_size);
    memcpy(region->bytes + hidden_offset, &hidden, sizeof hidden);
    Inputs inputs = {.arguments = region->address, .hidden = region->address + hidden_offset};
    region = add_region(memory, "the dispatch packet", REGION_CONSTANT, 64, 64);
    memcpy(region->bytes, &packet, sizeof packet);
    inputs.dispatch = region->address;
    return inputs;
}

static Wave *create_waves(Machine *machine, unsigned count, uint32_t lds_size, uint32_t scratch_size)
{
    machine->lds =
        (Region){.address = (uint64_t)LDS_APERTURE << 32, .alignment = 1, .kind = REGION_VARIABLE, .name = "LDS"};
    resize_region(&machine->lds, lds_size);
    machine->scratch_size = scratch_size;
    Wave *waves = arena_array(&machine->program->arena, Wave, count);
    for (unsigned i = 0; i < count; i++) {
        waves[i].scratch = calloc(LANE_COUNT, scratch_stride(machine)); /* only the pages in use cost memory */
        if (!waves[i].scratch)
            fail_at(COMMAND_LINE, "out of memory");
    }
    return waves;
}

static void reset_wave(Wave *wave, Machine *machine, uint64_t entry, unsigned lane_count)
{
    uint8_t *scratch = wave->scratch;
    memset(wave, 0, offsetof(Wave, vectors));
    wave->machine = machine;
    wave->scratch = scratch;
    for (unsigned number = 0; number < FIRST_VECTOR; number++)
        wave->scalars[number] = UNWRITTEN;
    const uint16_t *limits = machine->program->register_limits;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        memset(cell_at(wave, FIRST_VECTOR, lane), UINT8_MAX, limits[1] * sizeof(Cell));
        memset(cell_at(wave, FIRST_ACCUMULATOR, lane), UINT8_MAX, limits[2] * sizeof(Cell));
    }
    write_registers(wave, EXEC, 2, 0, (Value){low_mask(lane_count), 0});
    wave->instruction = machine->program->code.items;
    jump(wave, entry);
}

static uint64_t entry_point(Program *program, const char *name, uint32_t file)
{
    Scanner scanner = scan(program, (Statement){arena_format(&program->arena, "\"%s\"", name), COMMAND_LINE, file});
    return scan_term(&scanner);
}

static void set_scalars(Wave *wave, unsigned first, unsigned count, uint64_t value)
{
    write_registers(wave, first, count, 0, (Value){value, 0});
}

/* Distinct for each register and lane, so that a callee that fails to preserve one is found out. */
static uint32_t caller_value(unsigned number, unsigned lane)
{
    return number == STACK_POINTER ? 0 : 0xca110000 | number << 6 | (is_vector_register(number) ? lane : 0);
}

/* Inactive lanes are the caller's too, though unoptimised clang code does overwrite those of a0 to a31. */
static bool must_be_preserved(unsigned number, unsigned lane, unsigned lane_count)
{
    return is_callee_saved(number) || (is_vector_register(number) && number < FIRST_ACCUMULATOR && lane >= lane_count);
}

static void check_return(Wave *wave, unsigned lane_count)
{
    if (wave->state != WAVE_RETURNED)
        fault(wave, first_lane(wave), "main must return, not end the wave");
    if (active_lanes(wave) != low_mask(lane_count))
        fault(wave, __builtin_ctzll(active_lanes(wave) ^ low_mask(lane_count)), "main does not preserve exec");
    for (unsigned number = 0; number < SHUFFLED; number++)
        require_loaded(wave, number);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        for (unsigned number = 0; number < SHUFFLED; number++)
            if (must_be_preserved(number, lane, lane_count) &&
                cell_at(wave, number, lane)->bits != caller_value(number, lane))
                fault(wave, lane, "main does not preserve %s", register_name(number).text);
}

static uint64_t make_argv(Memory *memory)
{
    static const char name[] = "main";
    Region *region = add_region(memory, "argv[0]", REGION_VARIABLE, sizeof name, 1);
    uint64_t address = region->address;
    memcpy(region->bytes, name, sizeof name);
    region = add_region(memory, "argv", REGION_VARIABLE, 2 * sizeof address, sizeof address);
    memcpy(region->bytes, &address, sizeof address);
    return region->address;
}

int run_main(Machine *machine, unsigned lane_count)
{
    enum { DISPATCH = 4, QUEUE = 6, HIDDEN = 8, LAST_INPUT = 15 };
    Program *program = machine->program;
    Name name = intern_text(&program->names, "main");
    if (!find_symbol(program, 0, name) && !find_symbol(program, 1, name))
        fail_at(COMMAND_LINE, "the program has no main; use --kernel NAME to launch a kernel");
    Inputs inputs = prepare_inputs(&program->memory, &(Launch){.grid = {1, 1, 1}, .block = {lane_count, 1, 1}});
    uint64_t argv = make_argv(&program->memory);
    Wave *wave = create_waves(machine, 1, program->is_gfx942 ? GFX942_LDS_SIZE : GFX950_LDS_SIZE, MAIN_STACK_SIZE);
    reset_wave(wave, machine, entry_point(program, "main", !find_symbol(program, 0, name)), lane_count);
    machine->separates_lanes = lane_count > 1;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        for (unsigned number = 0; number < SHUFFLED; number++)
            if (must_be_preserved(number, lane, lane_count))
                *cell_at(wave, number, lane) =
                    (Cell){caller_value(number, lane), number == STACK_POINTER ? 0 : UINT32_MAX};
    for (unsigned number = QUEUE; number <= LAST_INPUT; number++)
        set_scalars(wave, number, 1, 0);
    set_scalars(wave, DISPATCH, 2, inputs.dispatch);
    set_scalars(wave, HIDDEN, 2, inputs.hidden);
    set_scalars(wave, RETURN_ADDRESS, 2, EXIT_ADDRESS);
    for (unsigned lane = 0; lane < lane_count; lane++) {
        write_registers(wave, FIRST_VECTOR, 1, lane, (Value){1, 0});
        write_registers(wave, FIRST_VECTOR + 1, 2, lane, (Value){argv, 0});
        write_registers(wave, THREAD_IDS, 1, lane, (Value){lane, 0});
    }

    do {
        wave->state = WAVE_RUNNING;
        run_wave(wave, UINT64_MAX);
    } while (wave->state == WAVE_AT_BARRIER);
    check_return(wave, lane_count);
    int status = 0;
    for (unsigned lane = 0; lane < lane_count && !status; lane++)
        status = (uint8_t)read_certain(wave, &(Operand){.first = FIRST_VECTOR, .count = 1}, lane, "main's result");
    return status;
}

/* The value of `.amdhsa_KEY` in the kernel's descriptor. */
static uint32_t setting(const Kernel *kernel, const char *key, uint32_t otherwise)
{
    Program *program = kernel->program;
    for (uint32_t i = 0; i < program->settings.count; i++) {
        const KernelSetting *entry = &program->settings.items[i];
        const char *text = name_text(&program->names, entry->key);
        if (entry->kernel == kernel->name && strncmp(text, ".amdhsa_", 8) == 0 && strcmp(text + 8, key) == 0) {
            Scanner scanner = scan(program, entry->value);
            return scan_in_range(&scanner, 0, MAX_REGION_SIZE);
        }
    }
    return otherwise;
}

static void check_descriptor(const Kernel *kernel, const Launch *launch)
{
    uint32_t given = align_up(launch->arguments_size, 8), wanted = align_up(setting(kernel, "kernarg_size", given), 8);
    if (wanted != given && wanted != given + HIDDEN_SIZE)
        fail_at(kernel->place, "the kernel takes %u bytes of arguments, but those given fill %u",
                wanted >= HIDDEN_SIZE ? wanted - HIDDEN_SIZE : wanted, given);
    if (setting(kernel, "float_denorm_mode_32", 0) != KEEP_DENORMALS ||
        setting(kernel, "float_denorm_mode_16_64", KEEP_DENORMALS) != KEEP_DENORMALS ||
        setting(kernel, "float_round_mode_32", 0) || setting(kernel, "float_round_mode_16_64", 0) ||
        !setting(kernel, "ieee_mode", 1) || !setting(kernel, "dx10_clamp", 1))
        fail_at(kernel->place,
                "only IEEE mode with denormals is simulated, which needs .amdhsa_float_denorm_mode_32 3");
    if (setting(kernel, "user_sgpr_kernarg_preload_length", 0))
        fail_at(kernel->place, "preloaded kernel arguments are not supported");
    if (setting(kernel, "group_segment_fixed_size", 0) >
        (kernel->program->is_gfx942 ? GFX942_LDS_SIZE : GFX950_LDS_SIZE))
        fail_at(kernel->place, "the kernel asks for more LDS than there is");
}

/* How each wave of a kernel starts. */
typedef struct {
    uint64_t entry;
    uint32_t user_scalars[16], user_scalar_count;
    bool wants_block_id[3];
    uint32_t thread_id_mask;
} Start;

static Start plan_start(const Kernel *kernel, Inputs inputs, uint64_t entry)
{
    const struct {
        const char *key;
        uint64_t value;
    } pairs[] = {{"user_sgpr_dispatch_ptr", inputs.dispatch},
                 {"user_sgpr_queue_ptr", 0},
                 {"user_sgpr_kernarg_segment_ptr", inputs.arguments},
                 {"user_sgpr_dispatch_id", 0}};
    Start start = {.entry = entry,
                   .wants_block_id = {setting(kernel, "system_sgpr_workgroup_id_x", 1),
                                      setting(kernel, "system_sgpr_workgroup_id_y", 0),
                                      setting(kernel, "system_sgpr_workgroup_id_z", 0)},
                   .thread_id_mask = low_mask(10 + 10 * setting(kernel, "system_vgpr_workitem_id", 0))};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (setting(kernel, pairs[i].key, 0)) {
            start.user_scalars[start.user_scalar_count++] = pairs[i].value;
            start.user_scalars[start.user_scalar_count++] = pairs[i].value >> 32;
        }
    }
    if (setting(kernel, "user_sgpr_private_segment_size", 0))
        start.user_scalars[start.user_scalar_count++] = setting(kernel, "private_segment_fixed_size", 0);
    return start;
}

static void run_block(Machine *machine, Wave *waves, const Start *start, const Launch *launch, const uint32_t *block)
{
    const uint32_t *size = launch->block;
    uint32_t thread_count = size[0] * size[1] * size[2], wave_count = (thread_count + LANE_COUNT - 1) / LANE_COUNT;
    memset(machine->lds.bytes, UINT8_MAX, machine->lds.size); /* nothing may count on what an earlier block left */
    for (uint32_t i = 0; i < wave_count; i++) {
        Wave *wave = &waves[i];
        reset_wave(wave, machine, start->entry, thread_count - i * LANE_COUNT);
        wave->number = i;
        unsigned number = 0;
        for (; number < start->user_scalar_count; number++)
            set_scalars(wave, number, 1, start->user_scalars[number]);
        for (unsigned axis = 0; axis < 3; axis++) {
            wave->block[axis] = block[axis];
            if (start->wants_block_id[axis])
                set_scalars(wave, number++, 1, block[axis]);
        }
        FOR_EACH_LANE (lane, active_lanes(wave)) {
            uint32_t thread = i * LANE_COUNT + lane, row = thread / size[0];
            uint32_t ids = thread % size[0] | row % size[1] << 10 | row / size[1] << 20;
            write_registers(wave, FIRST_VECTOR, 1, lane, (Value){ids & start->thread_id_mask, 0});
        }
    }
    for (uint32_t running = wave_count, waiting = 0; running || waiting;) {
        bool is_barrier_open = running == 0;
        running = waiting = 0;
        for (Wave *wave = waves; wave < waves + wave_count; wave++) {
            if (wave->state == WAVE_AT_BARRIER && is_barrier_open)
                wave->state = WAVE_RUNNING;
            run_wave(wave, TURN_LENGTH);
            running += wave->state == WAVE_RUNNING;
            waiting += wave->state == WAVE_AT_BARRIER;
        }
    }
}

void run_kernel(Machine *machine, const char *name, const Launch *launch)
{
    Program *program = machine->program;
    Kernel kernel = {.program = program, .name = intern_text(&program->names, name)};
    uint32_t file = 0;
    for (uint32_t i = program->settings.count; i-- > 0;)
        if (program->settings.items[i].kernel == kernel.name)
            kernel.place = program->settings.items[i].value.place, file = program->settings.items[i].value.file;
    if (!file)
        fail_at(COMMAND_LINE, "the program has no kernel named '%s'", name);
    check_descriptor(&kernel, launch);
    Start start = plan_start(&kernel, prepare_inputs(&program->memory, launch), entry_point(program, name, file));

    uint32_t registers = setting(&kernel, "next_free_vgpr", 0), split = setting(&kernel, "accum_offset", registers);
    machine->is_kernel = true;
    machine->register_limits[0] = setting(&kernel, "next_free_sgpr", 0);
    machine->register_limits[1] = registers < split ? registers : split;
    machine->register_limits[2] = registers - machine->register_limits[1];
    uint32_t stack = setting(&kernel, "private_segment_fixed_size", 0) +
                     (setting(&kernel, "uses_dynamic_stack", 0) ? DYNAMIC_STACK_SIZE : 0);
    uint32_t thread_count = launch->block[0] * launch->block[1] * launch->block[2];
    Wave *waves = create_waves(machine, (thread_count + LANE_COUNT - 1) / LANE_COUNT,
                               setting(&kernel, "group_segment_fixed_size", 0),
                               setting(&kernel, "enable_private_segment", 0) ? stack : 0);
    uint32_t block[3];
    for (block[2] = 0; block[2] < launch->grid[2]; block[2]++)
        for (block[1] = 0; block[1] < launch->grid[1]; block[1]++)
            for (block[0] = 0; block[0] < launch->grid[0]; block[0]++)
                run_block(machine, waves, &start, launch, block);
}
