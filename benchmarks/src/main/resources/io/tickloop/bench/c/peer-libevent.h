/* The driver's operations on libevent. The modes are "heap", "common", "locking" and "precise". */
#include <event2/event.h>
#include <event2/thread.h>

typedef struct event timer;

#define TIMER_CALLBACK(name) static void name(evutil_socket_t descriptor, short reasons, void *data)
#define TIMER_DATA data

static struct event_base *base;
static const struct timeval *common_timeout;

static void on_readable(int pair);

static struct timeval to_timeval(int64_t delay) {
    return (struct timeval) {delay / SECOND, delay % SECOND / 1000};
}

static void print_version(void) {
    printf("libevent %s\n", event_get_version());
}

static void loop_open(const char *mode) {
    if (strcmp(mode, "locking") == 0) {
        check(evthread_use_pthreads() == 0, "libevent cannot use pthreads");
    }
    struct event_config *config = event_config_new();
    if (strcmp(mode, "precise") == 0) {
        event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME);
    }
    base = event_base_new_with_config(config);
    event_config_free(config);
    check(base != NULL, "libevent cannot open a base");
    if (strcmp(mode, "common") == 0) {
        struct timeval duration = to_timeval(shortest_delay);
        common_timeout = event_base_init_common_timeout(base, &duration);
    }
}

static void loop_close(void) {
    event_base_free(base);
    common_timeout = NULL;
}

static void loop_run(void) {
    check(event_base_loop(base, EVLOOP_NO_EXIT_ON_EMPTY) == 0, "The loop failed");
}

static void loop_exit(void) {
    event_base_loopexit(base, NULL);
}

static timer *timer_new(event_callback_fn callback, void *data) {
    return evtimer_new(base, callback, data);
}

static void timer_start(timer *event, int64_t delay) {
    struct timeval duration = to_timeval(delay);
    bool is_common = common_timeout != NULL && delay == shortest_delay;
    check(event_add(event, is_common ? common_timeout : &duration) == 0, "An add failed");
}

static void timer_reset(timer *event, int64_t delay) {
    timer_start(event, delay);
}

static bool timer_is_pending(timer *event) {
    return evtimer_pending(event, NULL);
}

/* Cancels it too. */
static void timer_free(timer *event) {
    event_free(event);
}

static void on_reader_event(evutil_socket_t descriptor, short reasons, void *pair) {
    on_readable((int) (intptr_t) pair);
}

/* A persistent event re-arms its timeout by itself. */
static void watch_with_idle_timeout(int descriptor, int pair) {
    void *data = (void *) (intptr_t) pair;
    timer_start(event_new(base, descriptor, EV_READ | EV_PERSIST, on_reader_event, data), shortest_delay);
}
