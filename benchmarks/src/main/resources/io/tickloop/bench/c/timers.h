/* The timer workloads on one thread. They run in callbacks, where both libraries use their cached time. */
#include <malloc.h>

#define BATCH 1000
#define PACED_BATCH 5000

static timer **timers;
static timer *pump;
static int timer_count;
static int64_t fired;

TIMER_CALLBACK(count_fired) {
    fired++;
}

static void fill(void) {
    for (int i = 0; i < timer_count; i++) {
        timers[i] = timer_new(count_fired, NULL);
        timer_start(timers[i], next_delay());
    }
}

/* Returns how many were pending. */
static int free_all(void) {
    int pending = 0;
    for (int i = timer_count - 1; i >= 0; i--) {
        pending += timer_is_pending(timers[i]);
        timer_free(timers[i]);
    }
    return pending;
}

/* ---- Upkeep.java */

static struct {
    int *shuffled;
    int cursor;
    int operations;
    int done;
    int64_t pace;
    struct meter meter;
} upkeep;

static int pick(void) {
    if (upkeep.shuffled == NULL) {
        return random_below(timer_count);
    }
    int position = upkeep.cursor;
    upkeep.cursor = position + 1 == timer_count ? 0 : position + 1;
    int other = position + random_below(timer_count - position);
    int picked = upkeep.shuffled[other];
    upkeep.shuffled[other] = upkeep.shuffled[position];
    upkeep.shuffled[position] = picked;
    return picked;
}

TIMER_CALLBACK(run_batch) {
    int end = upkeep.done + (upkeep.pace == 0 ? BATCH : PACED_BATCH);
    for (; upkeep.done < end && upkeep.done < upkeep.operations; upkeep.done++) {
        timer_reset(timers[pick()], next_delay());
    }
    if (upkeep.done == upkeep.operations) {
        loop_exit();
        return;
    }
    int64_t pause = upkeep.meter.time + upkeep.done * upkeep.pace - now();
    timer_start(pump, pause > 0 ? pause : 0);
}

static void run_upkeep(char **parameters) {
    timer_count = atoi(parameters[1]);
    upkeep.operations = atoi(parameters[2]);
    upkeep.pace = atoll(parameters[3]);
    if (strcmp(parameters[0], "RESET_SHUFFLED") == 0) {
        upkeep.shuffled = allocate(timer_count, sizeof(int));
        for (int i = 0; i < timer_count; i++) {
            upkeep.shuffled[i] = i;
        }
    } else {
        check(strcmp(parameters[0], "RESET_RANDOM") == 0, "The driver only resets timers");
    }
    timers = allocate(timer_count, sizeof *timers);
    fill();
    pump = timer_new(run_batch, NULL);
    for (int round = 0; round < rounds; round++) {
        int64_t fired_before = fired;
        upkeep.done = 0;
        upkeep.meter = meter_start();
        timer_start(pump, 0);
        loop_run();
        check(upkeep.done == upkeep.operations, "The loop ended before the round did");
        meter_stop(upkeep.meter, upkeep.done);
        printf(" FIRED=%lld\n", (long long) (fired - fired_before));
    }
    check(timer_count - free_all() <= fired, "A timer was neither pending nor had it fired");
}

/* ---- Expiry.java */

static struct meter expiry_meter;
static intptr_t last_delay_fired;

TIMER_CALLBACK(expire) {
    check((intptr_t) TIMER_DATA >= last_delay_fired, "A timer fired out of order");
    last_delay_fired = (intptr_t) TIMER_DATA;
    fired++;
    if (fired == timer_count) {
        meter_stop(expiry_meter, timer_count);
        printf("\n");
        loop_exit();
    }
}

/* All delays count from one cached time, so their order is that of the deadlines. */
TIMER_CALLBACK(set_up_expiry) {
    int64_t all_due = now() + shortest_delay + delay_spread;
    for (int i = 0; i < timer_count; i++) {
        intptr_t micros = next_delay() / 1000;
        timers[i] = timer_new(expire, (void *) micros);
        timer_start(timers[i], micros * 1000);
    }
    struct timespec until = {all_due / SECOND, all_due % SECOND};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    expiry_meter = meter_start();
}

static void run_expiry(char **parameters) {
    timer_count = atoi(parameters[0]);
    timers = allocate(timer_count, sizeof *timers);
    pump = timer_new(set_up_expiry, NULL);
    for (int round = 0; round < rounds; round++) {
        fired = 0;
        last_delay_fired = 0;
        timer_start(pump, 0);
        loop_run();
        check(fired == timer_count && free_all() == 0, "Not every timer fired once");
    }
}

/* ---- Footprint.java */

static double bytes_in_use(void) {
    struct mallinfo2 usage = mallinfo2();
    return usage.uordblks + usage.hblkhd;
}

static void run_footprint(const char *mode, char **parameters) {
    timer_count = atoi(parameters[0]);
    timers = allocate(timer_count, sizeof *timers);
    for (int round = 0; round < rounds; round++) {
        double before = bytes_in_use();
        fill();
        printf("sample FOOTPRINT=%f\n", (bytes_in_use() - before) / timer_count);
        check(free_all() == timer_count, "A timer was not pending");
        loop_close();
        loop_open(mode);
    }
}
