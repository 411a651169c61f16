/* Clocks, random numbers, checks and output, as the Java side has them. Times are in nanoseconds. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SECOND INT64_C(1000000000)

static int rounds;
static int64_t shortest_delay;
static int64_t delay_spread;

static void check(bool condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "%s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    check(memory != NULL, "Out of memory");
    return memory;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static int64_t now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static uint64_t dice = UINT64_C(0x9E3779B97F4A7C15);

static int64_t random_below(int64_t bound) {
    dice ^= dice << 13;
    dice ^= dice >> 7;
    dice ^= dice << 17;
    return (int64_t) (((unsigned __int128) dice * (uint64_t) bound) >> 64);
}

static int64_t next_delay(void) {
    return delay_spread == 0 ? shortest_delay : shortest_delay + random_below(delay_spread);
}

struct meter {
    int64_t cpu;
    int64_t time;
};

static struct meter meter_start(void) {
    return (struct meter) {read_clock(CLOCK_PROCESS_CPUTIME_ID), now()};
}

/* Begins the line of a sample, which the caller ends. */
static void meter_stop(struct meter start, int64_t operations) {
    double time = now() - start.time;
    double cpu = read_clock(CLOCK_PROCESS_CPUTIME_ID) - start.cpu;
    printf("sample TIME=%f RATE=%f CPU=%f LOAD=%f",
           time / operations, 1e3 * operations / time, cpu / operations, 100 * cpu / time);
}
