/* The workload of Chain.java. */
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static struct {
    int (*ends)[2];
    int pairs;
    int operations;
    int passed;
} chain;

static bool read_byte(int pair) {
    char byte;
    return read(chain.ends[pair][0], &byte, 1) == 1;
}

static void write_byte(int pair) {
    check(write(chain.ends[pair][1], "", 1) == 1, "A write failed");
}

static void on_readable(int pair) {
    check(read_byte(pair), "A callback ran for a socket with nothing to read");
    write_byte(pair + 1 == chain.pairs ? 0 : pair + 1);
    chain.passed++;
    if (chain.passed == chain.operations) {
        loop_exit();
    }
}

static void open_chain(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    chain.ends = allocate(chain.pairs, sizeof *chain.ends);
    for (int pair = 0; pair < chain.pairs; pair++) {
        check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, chain.ends[pair]) == 0,
              "socketpair failed; is the limit on open files too low?");
        watch_with_idle_timeout(chain.ends[pair][0], pair);
    }
}

static void run_chain(char **parameters) {
    chain.pairs = atoi(parameters[0]);
    int active = atoi(parameters[1]);
    chain.operations = atoi(parameters[2]);
    open_chain();
    for (int i = 0; i < active; i++) {
        write_byte(i * (chain.pairs / active));
    }
    for (int round = 0; round < rounds; round++) {
        chain.passed = 0;
        struct meter meter = meter_start();
        loop_run();
        check(chain.passed >= chain.operations, "The loop ended before the round did");
        meter_stop(meter, chain.passed);
        printf("\n");
    }
    int travelling = 0;
    for (int pair = 0; pair < chain.pairs; pair++) {
        while (read_byte(pair)) {
            travelling++;
        }
    }
    check(travelling == active, "The chain lost or gained bytes");
}
