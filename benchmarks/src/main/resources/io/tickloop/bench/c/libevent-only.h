/* The workloads that libev has no means for: adds from other threads, and waits of less than a millisecond. */
#include <pthread.h>
#include <stdatomic.h>

/* Measures the loop on this thread against producers on others, until one of them ends it. */
static void run_with_threads(int count, void *(*produce)(void *), int operations) {
    pthread_t threads[count];
    struct meter meter = meter_start();
    for (int i = 0; i < count; i++) {
        check(pthread_create(&threads[i], NULL, produce, NULL) == 0, "Cannot start a thread");
    }
    loop_run();
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    meter_stop(meter, operations);
    printf("\n");
}

/* ---- Producers.java */

static struct {
    int adds_each;
    int window;
    atomic_int running;
} producers;

static void *add_and_cancel(void *unused) {
    timer **window = allocate(producers.window, sizeof *window);
    for (int i = 0; i < producers.adds_each; i++) {
        timer **slot = &window[i % producers.window];
        if (*slot != NULL) {
            timer_free(*slot);
        }
        *slot = timer_new(count_fired, NULL);
        timer_start(*slot, shortest_delay);
    }
    for (int i = 0; i < producers.window; i++) {
        check(timer_is_pending(window[i]), "A timer was not pending");
        timer_free(window[i]);
    }
    free(window);
    if (atomic_fetch_sub(&producers.running, 1) == 1) {
        loop_exit();
    }
    return NULL;
}

static void run_producers(char **parameters) {
    int threads = atoi(parameters[0]);
    int operations = atoi(parameters[1]);
    producers.adds_each = operations / threads;
    producers.window = atoi(parameters[2]);
    for (int round = 0; round < rounds; round++) {
        producers.running = threads;
        run_with_threads(threads, add_and_cancel, operations);
        check(fired == 0, "A timer fired");
    }
}

/* ---- Lateness.java */

static struct {
    int64_t *values;
    int capacity;
    int count;
    int early;
    int64_t deadline;
} lateness;

static void add_next(void) {
    lateness.deadline = now() + shortest_delay;
    timer_start(pump, shortest_delay);
}

TIMER_CALLBACK(record_lateness) {
    int64_t time = now();
    lateness.early += time < lateness.deadline;
    lateness.values[lateness.count++] = time < lateness.deadline ? 0 : time - lateness.deadline;
    if (lateness.count < lateness.capacity) {
        add_next();
    } else {
        loop_exit();
    }
}

static int compare_values(const void *left, const void *right) {
    int64_t difference = *(const int64_t *) left - *(const int64_t *) right;
    return (difference > 0) - (difference < 0);
}

static double micros_at_percentile(int percentile) {
    return lateness.values[(lateness.count * percentile + 99) / 100 - 1] / 1e3;
}

static void run_lateness(char **parameters) {
    lateness.capacity = atoi(parameters[0]);
    lateness.values = allocate(lateness.capacity, sizeof *lateness.values);
    pump = timer_new(record_lateness, NULL);
    for (int round = 0; round < rounds; round++) {
        lateness.count = 0;
        lateness.early = 0;
        struct meter meter = meter_start();
        add_next();
        loop_run();
        meter_stop(meter, lateness.count);
        qsort(lateness.values, lateness.count, sizeof *lateness.values, compare_values);
        printf(" P50=%f P99=%f EARLY=%d\n", micros_at_percentile(50), micros_at_percentile(99), lateness.early);
    }
}
