/* The driver's operations on libev, which has one mode. */
#include <ev.h>

typedef ev_timer timer;

#define TIMER_CALLBACK(name) static void name(struct ev_loop *caller, ev_timer *watcher, int reasons)
#define TIMER_DATA (watcher->data)

static struct ev_loop *loop;

static void on_readable(int pair);

static void print_version(void) {
    printf("libev %d.%d\n", ev_version_major(), ev_version_minor());
}

static void loop_open(const char *mode) {
    loop = ev_loop_new(EVFLAG_AUTO);
    check(loop != NULL, "libev cannot open a loop");
}

static void loop_close(void) {
    ev_loop_destroy(loop);
}

static void loop_run(void) {
    ev_run(loop, 0);
}

static void loop_exit(void) {
    ev_break(loop, EVBREAK_ONE);
}

static timer *timer_new(void (*callback)(struct ev_loop *, ev_timer *, int), void *data) {
    timer *watcher = malloc(sizeof *watcher);
    check(watcher != NULL, "Out of memory");
    ev_init(watcher, callback);
    watcher->data = data;
    return watcher;
}

static void timer_start(timer *watcher, int64_t delay) {
    ev_timer_set(watcher, delay * 1e-9, 0.);
    ev_timer_start(loop, watcher);
}

/* ev_timer_again moves the timer within the heap, which the manual prefers to a stop and a start. */
static void timer_reset(timer *watcher, int64_t delay) {
    watcher->repeat = delay * 1e-9;
    ev_timer_again(loop, watcher);
    watcher->repeat = 0.;
}

static bool timer_is_pending(timer *watcher) {
    return ev_is_active(watcher) || ev_is_pending(watcher);
}

/* Cancels it too. */
static void timer_free(timer *watcher) {
    ev_timer_stop(loop, watcher);
    free(watcher);
}

struct reader {
    ev_io io;
    ev_timer idle;
    int pair;
};

static void on_reader_event(struct ev_loop *caller, ev_io *io, int reasons) {
    struct reader *reader = (struct reader *) io;
    ev_timer_again(caller, &reader->idle);
    on_readable(reader->pair);
}

TIMER_CALLBACK(on_idle) {
    check(false, "A socket timed out");
}

static void watch_with_idle_timeout(int descriptor, int pair) {
    struct reader *reader = allocate(1, sizeof *reader);
    reader->pair = pair;
    ev_io_init(&reader->io, on_reader_event, descriptor, EV_READ);
    ev_io_start(loop, &reader->io);
    ev_timer_init(&reader->idle, on_idle, 0., shortest_delay * 1e-9);
    ev_timer_again(loop, &reader->idle);
}
