package io.tickloop.bench.net;

import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.util.function.Supplier;

/** Work that any {@link Server} can be given. */
public interface ConnectionJob {
    /** What the servers must speak. */
    default Wire wire() {
        return Wire.PLAIN;
    }

    /** The workload closes each server that it takes. */
    Workload open(Supplier<Server> servers) throws IOException;
}
