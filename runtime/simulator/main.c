/* mcc-sim: runs AMDGPU assembly on the host. This file is its command line. */
#include "simulator/arguments.h"
#include "simulator/launch.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_STEP_LIMIT 2000000000

static const char usage[] =
    "usage: mcc-sim [options] FILE.s...\n"
    "Runs gfx942 or gfx950 assembly: main, whose result is the exit status, or a kernel.\n"
    "\n"
    "  --lanes N          run main in N lanes (1 to 64), and print their output lane after lane\n"
    "  --kernel NAME      launch a kernel, then print its buffers and the instruction counts\n"
    "  --grid X[,Y[,Z]]   the number of blocks (default 1)\n"
    "  --block X[,Y[,Z]]  the threads in a block (default 64)\n"
    "  --arg ARGUMENT     the kernel's next argument: u32=7, f32[100], x:f32[]=1,2.5 or x:u8[]=@FILE\n"
    "  --args FILE        arguments from a file, one on each line\n"
    "  --count            print the instruction counts of main on stderr\n"
    "  --trace            print each instruction and its results on stderr\n"
    "  --max-steps N      stop after N instructions (default 2000000000; 0 for no limit)\n"
    "  --help             print this text\n"
    "\n"
    "The status is 125 if the simulator stops the program, and 134 if the program aborts.\n";

typedef struct {
    const char *text;
    bool is_file;
} ArgumentOption;

typedef struct {
    const char *kernel;
    Launch launch;
    bool has_launch_options;
    unsigned lane_count;
    List(ArgumentOption) arguments;
} Options;

/* Up to `limit` numbers parted by commas. Returns how many there were. */
static unsigned parse_numbers(const char *option, uint64_t lowest, uint64_t highest, uint64_t *numbers, unsigned limit)
{
    char *end = optarg;
    for (unsigned count = 0; count < limit && *end >= '0' && *end <= '9'; end++) {
        errno = 0;
        uint64_t number = numbers[count++] = strtoull(end, &end, 10);
        if (errno || number < lowest || number > highest || (*end && *end != ','))
            break;
        if (!*end)
            return count;
    }
    fail_at(COMMAND_LINE, "--%s takes %s from %llu to %llu, not '%s'", option,
            limit > 1 ? "up to three numbers" : "a number", (unsigned long long)lowest, (unsigned long long)highest,
            optarg);
}

static uint64_t parse_number(const char *option, uint64_t lowest, uint64_t highest)
{
    uint64_t number;
    parse_numbers(option, lowest, highest, &number, 1);
    return number;
}

static void parse_shape(const char *option, uint64_t highest, uint32_t *shape)
{
    uint64_t numbers[3];
    unsigned count = parse_numbers(option, 1, highest, numbers, 3);
    for (unsigned i = 0; i < 3; i++)
        shape[i] = i < count ? numbers[i] : 1;
}

static Options parse_options(int argc, char **argv, Machine *machine)
{
    enum { LANES, KERNEL, GRID, BLOCK, ARG, ARGS, COUNT, TRACE, MAX_STEPS, HELP };
    static const struct option known[] = {{"lanes", required_argument, NULL, LANES},
                                          {"kernel", required_argument, NULL, KERNEL},
                                          {"grid", required_argument, NULL, GRID},
                                          {"block", required_argument, NULL, BLOCK},
                                          {"arg", required_argument, NULL, ARG},
                                          {"args", required_argument, NULL, ARGS},
                                          {"count", no_argument, NULL, COUNT},
                                          {"trace", no_argument, NULL, TRACE},
                                          {"max-steps", required_argument, NULL, MAX_STEPS},
                                          {"help", no_argument, NULL, HELP},
                                          {0}};
    Options options = {.launch = {.grid = {1, 1, 1}, .block = {LANE_COUNT, 1, 1}}};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        options.has_launch_options |= option >= GRID && option <= ARGS;
        switch (option) {
        case LANES: options.lane_count = parse_number("lanes", 1, LANE_COUNT); break;
        case KERNEL: options.kernel = optarg; break;
        case GRID: parse_shape("grid", UINT32_MAX, options.launch.grid); break;
        case BLOCK: parse_shape("block", MAX_BLOCK_SIZE, options.launch.block); break;
        case ARG:
        case ARGS: list_push(NULL, &options.arguments, (ArgumentOption){optarg, option == ARGS}); break;
        case COUNT: machine->prints_counts = true; break;
        case TRACE: machine->is_tracing = true; break;
        case MAX_STEPS: machine->step_limit = parse_number("max-steps", 0, UINT64_MAX); break;
        case HELP: fputs(usage, stdout); exit(EXIT_SUCCESS);
        default: fail_at(COMMAND_LINE, "see --help for the options");
        }
    }
    const uint32_t *block = options.launch.block;
    if (optind == argc)
        fail_at(COMMAND_LINE, "no input files; see --help");
    if (options.kernel ? options.lane_count > 0 : options.has_launch_options)
        fail_at(COMMAND_LINE, "--grid, --block, --arg and --args go with --kernel, and --lanes goes without it");
    if (block[0] * block[1] * block[2] > MAX_BLOCK_SIZE)
        fail_at(COMMAND_LINE, "a block has at most %d threads", MAX_BLOCK_SIZE);
    return options;
}

int main(int argc, char **argv)
{
    Program program;
    Machine machine = {.program = &program, .step_limit = DEFAULT_STEP_LIMIT};
    Options options = parse_options(argc, argv, &machine);
    if (!machine.step_limit)
        machine.step_limit = UINT64_MAX;
    if (machine.is_tracing)
        setvbuf(stderr, NULL, _IOLBF, 0);
    load_program(&program, argv + optind, argc - optind);
    if (!options.kernel)
        finish(&machine, run_main(&machine, options.lane_count ? options.lane_count : 1));

    Arguments arguments = {0};
    for (uint32_t i = 0; i < options.arguments.count; i++) {
        ArgumentOption option = options.arguments.items[i];
        if (option.is_file)
            add_arguments_from_file(&arguments, &program, option.text);
        else
            add_argument(&arguments, &program, option.text, COMMAND_LINE);
    }
    options.launch.arguments = (const uint8_t *)arguments.bytes.text;
    options.launch.arguments_size = arguments.bytes.length;
    run_kernel(&machine, options.kernel, &options.launch);
    print_buffers(&arguments, &program);
    finish(&machine, EXIT_SUCCESS);
}
