/*
 * The process behind LibeventProxy.java: a proxy on bufferevents, from a free loopback port to the given one. It prints
 * its port, answers each byte of standard input with its CPU time, and exits when that input ends.
 */
#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <unistd.h>

/* The default marks of event-net and of Netty. */
enum { LOW_MARK = 32 << 10, HIGH_MARK = 64 << 10 };

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in) {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

static void on_relay_data(struct bufferevent *source, void *destination) {
    struct evbuffer *output = bufferevent_get_output(destination);
    evbuffer_add_buffer(output, bufferevent_get_input(source));
    if (evbuffer_get_length(output) >= HIGH_MARK) {
        bufferevent_disable(source, EV_READ);
    }
}

static void on_relay_drained(struct bufferevent *destination, void *source) {
    if (!(bufferevent_get_enabled(source) & EV_READ)) {
        bufferevent_enable(source, EV_READ);
    }
}

static void on_relay_event(struct bufferevent *end, short reasons, void *other) {
    if (!(reasons & BEV_EVENT_CONNECTED)) {
        bufferevent_free(end);
        bufferevent_free(other);
    }
}

static void relay(struct bufferevent *end, struct bufferevent *other) {
    int on = 1;
    setsockopt(bufferevent_getfd(end), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    struct timeval read_timeout = to_timeval(shortest_delay);
    bufferevent_set_timeouts(end, &read_timeout, NULL);
    bufferevent_set_max_single_read(end, HIGH_MARK);
    bufferevent_set_max_single_write(end, 2 * HIGH_MARK);
    bufferevent_setwatermark(end, EV_WRITE, LOW_MARK, 0);
    bufferevent_setcb(end, on_relay_data, on_relay_drained, on_relay_event, other);
    bufferevent_enable(end, EV_READ | EV_WRITE);
}

static void on_proxy_client(
        struct evconnlistener *listener, evutil_socket_t socket, struct sockaddr *from, int length, void *target) {
    struct bufferevent *client = bufferevent_socket_new(base, socket, BEV_OPT_CLOSE_ON_FREE);
    struct bufferevent *upstream = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    check(bufferevent_socket_connect(upstream, target, sizeof(struct sockaddr_in)) == 0, "The proxy cannot connect");
    relay(client, upstream);
    relay(upstream, client);
}

static void on_cpu_request(evutil_socket_t input, short reasons, void *unused) {
    char request;
    if (read(input, &request, 1) == 1) {
        printf("%" PRId64 "\n", read_clock(CLOCK_THREAD_CPUTIME_ID));
    } else {
        loop_exit();
    }
}

static void run_proxy(char **parameters) {
    struct sockaddr_in target = loopback(atoi(parameters[0]));
    struct sockaddr_in own = loopback(0);
    socklen_t length = sizeof own;
    struct evconnlistener *listener =
            evconnlistener_new_bind(base, on_proxy_client, &target, 0, -1, (struct sockaddr *) &own, length);
    check(listener != NULL, "The proxy cannot listen");
    getsockname(evconnlistener_get_fd(listener), (struct sockaddr *) &own, &length);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%d\n", ntohs(own.sin_port));
    event_add(event_new(base, STDIN_FILENO, EV_READ | EV_PERSIST, on_cpu_request, NULL), NULL);
    loop_run();
}
