/*
 * Runs one workload on libevent (with -DLIBEVENT) or libev, and prints a line for each round.
 *
 *     driver MODE ROUNDS SHORTEST_DELAY DELAY_SPREAD WORKLOAD PARAMETER...
 *
 * With no arguments it prints the library's version. It is one translation unit, so that the layer over the library is
 * inlined.
 */
#define _GNU_SOURCE
#include "support.h"

#ifdef LIBEVENT
#include "peer-libevent.h"
#else
#include "peer-libev.h"
#endif

#include "chain.h"
#include "timers.h"

#ifdef LIBEVENT
#include "libevent-only.h"
#include "proxy.h"
#endif

static void run(const char *mode, const char *workload, char **parameters) {
    if (strcmp(workload, "upkeep") == 0) {
        run_upkeep(parameters);
    } else if (strcmp(workload, "expiry") == 0) {
        run_expiry(parameters);
    } else if (strcmp(workload, "footprint") == 0) {
        run_footprint(mode, parameters);
    } else if (strcmp(workload, "chain") == 0) {
        run_chain(parameters);
#ifdef LIBEVENT
    } else if (strcmp(workload, "producers") == 0) {
        run_producers(parameters);
    } else if (strcmp(workload, "lateness") == 0) {
        run_lateness(parameters);
    } else if (strcmp(workload, "proxy") == 0) {
        run_proxy(parameters);
#endif
    } else {
        check(false, "This library has no such workload");
    }
}

int main(int count, char **arguments) {
    if (count == 1) {
        print_version();
        return EXIT_SUCCESS;
    }
    check(count > 6, "Usage: driver MODE ROUNDS SHORTEST_DELAY DELAY_SPREAD WORKLOAD PARAMETER...");
    rounds = atoi(arguments[2]);
    shortest_delay = atoll(arguments[3]);
    delay_spread = atoll(arguments[4]);
    loop_open(arguments[1]);
    run(arguments[1], arguments[5], arguments + 6);
    return EXIT_SUCCESS;
}
