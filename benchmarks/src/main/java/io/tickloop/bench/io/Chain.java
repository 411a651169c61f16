package io.tickloop.bench.io;

import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Bytes travel round a ring of Unix socket pairs. One operation reads a byte and writes it to the next pair.
 *
 * @param active how many bytes travel
 * @param operations the least that make a round, which ends with the turn that reaches them
 * @param idleTimeout re-armed by each read
 */
public record Chain(int pairs, int active, int operations, Duration idleTimeout) {
    public Workload open(Setup setup) throws IOException {
        return new ChainWorkload(this, setup);
    }

    public List<Object> driverArguments() {
        return List.of("chain", pairs, active, operations);
    }
}
