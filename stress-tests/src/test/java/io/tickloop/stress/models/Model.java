package io.tickloop.stress.models;

import io.tickloop.EventBase;
import io.tickloop.MonotonicClock;
import io.tickloop.timer.heap.TimerHeap;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * A real base on virtual time. A subclass has the calls that race, as {@code @Operation}s, and says in {@link
 * #validate} what must hold afterwards. Lincheck makes a new one for each interleaving.
 *
 * <p>Keep shared state in fields, since Lincheck may take an object that only lambdas have captured for a thread's own.
 */
public abstract class Model {
    static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** How many entries a new lane holds. {@link ModelsTest} checks that. */
    static final int FULL_LANE = 1023;

    /** Looked up once, since {@link EventBase#builder} would take longer than the rest of an interleaving. */
    private static final Supplier<EventBase.Builder> BUILDERS =
            ServiceLoader.load(EventBase.Builder.class).stream().findFirst().orElseThrow();

    final MonitorBackend backend = new MonitorBackend();
    final EventBase base;

    private volatile Throwable failure;

    Model() {
        this(EventBase.Builder::clock);
    }

    /** Takes what sets the base apart, which is given the virtual clock. */
    Model(BiConsumer<EventBase.Builder, MonotonicClock> options) {
        EventBase.Builder builder = BUILDERS.get()
                .name("model")
                .backend(backend)
                .timerQueue(TimerHeap::new)
                .errorHandler((event, error) -> failure = error);
        options.accept(builder, backend);
        base = builder.build();
    }

    /** Throws if the interleaving has broken a promise. All operations have returned. */
    abstract void validate();

    /** What Lincheck calls after each interleaving. */
    @Validate
    public final void finish() {
        OneStep.run(this::validate);
        if (failure != null) {
            throw new AssertionError("The error handler was told", failure);
        }
    }

    /** Fills the first chunk of a lane with this offer, so that the next one has to grow it. */
    static void fillLane(Runnable offer) {
        OneStep.repeat(FULL_LANE, offer);
    }

    /** Runs the loop until all that is due within a minute has run. */
    final void runOut() {
        base.runNonBlocking();
        backend.advance(60 * SECOND);
        base.runNonBlocking();
    }
}
