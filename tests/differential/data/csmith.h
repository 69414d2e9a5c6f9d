/* Stands in for csmith's own header, whose CRC and unused functions cost more than most of its programs do. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#define STATIC static inline
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <safe_math.h>

static uint64_t checksum;

static void add_to_checksum(uint64_t value) { checksum = (checksum ^ checksum >> 31) * 0x9e3779b97f4a7c15U + value; }

#define crc32_gentab()
#define platform_main_begin() (checksum = 1)
#define transparent_crc(value, name, is_printed) add_to_checksum(value)
#define platform_main_end(value, is_printed) printf("%s %llx\n", __func__, (unsigned long long)checksum)

#ifdef SIFT
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Many of the programs never end. One that takes more than a few milliseconds is killed before it prints. */
static void run(int (*program)(void))
{
    if (fork() == 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
        program();
        fflush(stdout);
        _exit(0);
    }
    wait(NULL);
}
#else
#define run(program) program()
#endif
