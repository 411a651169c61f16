package io.tickloop.bench.measure;

import java.io.IOException;

/** One contender at one job. Creating it is the set-up, which is never timed. */
public interface Workload extends AutoCloseable {
    /** Runs and measures one round. */
    Sample round() throws IOException;

    /** Makes the checks that would disturb a measurement. It is called once, after the last round. */
    default void verify() throws IOException {}

    @Override
    void close() throws IOException;
}
