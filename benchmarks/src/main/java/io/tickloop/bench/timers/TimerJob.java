package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Workload;
import java.util.List;
import java.util.function.Supplier;

/** A timer workload with its sizes, which any scheduler can run. */
public interface TimerJob {
    Delays delays();

    Workload open(Supplier<Scheduler<?>> schedulers);

    /** The name of the workload in the C drivers, and its parameters there. */
    default List<Object> driverArguments() {
        throw new UnsupportedOperationException("The C drivers have no such workload: " + this);
    }
}
