package io.tickloop.stress.models;

import io.tickloop.EventBase;
import io.tickloop.timer.heap.TimerHeap;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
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

    /** Looked up once, since {@link EventBase#builder} would take longer than the rest of an interleaving. */
    private static final Supplier<EventBase.Builder> BUILDERS =
            ServiceLoader.load(EventBase.Builder.class).stream().findFirst().orElseThrow();

    final MonitorBackend backend = new MonitorBackend();
    final EventBase base;

    private volatile Throwable failure;

    Model() {
        base = BUILDERS.get()
                .name("model")
                .backend(backend)
                .clock(backend)
                .timerQueue(TimerHeap::new)
                .errorHandler((event, error) -> failure = error)
                .build();
    }

    /** Throws if the interleaving has broken a promise. All operations have returned. */
    abstract void validate() throws Exception;

    /** What Lincheck calls after each interleaving. */
    @Validate
    public final void finish() throws Exception {
        validate();
        if (failure != null) {
            throw new AssertionError("The error handler was told", failure);
        }
    }

    /** Runs the loop until all that is due within a minute has run. */
    final void runOut() {
        base.runNonBlocking();
        backend.advance(60 * SECOND);
        base.runNonBlocking();
    }
}
