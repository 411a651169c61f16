package io.tickloop.bench.measure;

import java.io.Closeable;
import java.io.IOException;

/** One contender at one job. Creating it is the set-up, which is never timed. */
@FunctionalInterface
public interface Workload extends AutoCloseable {
    /** Runs and measures one round. */
    Sample round() throws IOException;

    /** Begins the warm-up, which goes on with whole rounds while the JIT is busy. */
    default void warmUp() throws IOException {
        round();
    }

    /** Makes the checks that would disturb a measurement. It is called once, after the last round. */
    default void verify() throws IOException {}

    @Override
    default void close() throws IOException {}

    /** The same rounds, with something to close after the last. */
    static Workload closing(Closeable resource, Workload rounds) {
        return new Workload() {
            @Override
            public Sample round() throws IOException {
                return rounds.round();
            }

            @Override
            public void close() throws IOException {
                resource.close();
            }
        };
    }
}
