package io.tickloop.core.executor;

import io.tickloop.EventBase;
import io.tickloop.core.event.Engine;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Makes the executors of one base, and shuts them down when it closes. It is thread-safe. */
public final class LoopExecutors {
    private final Engine engine;

    /** Weak, so that a view which nobody holds and which has no task does not pile up here. */
    private final ArrayList<WeakReference<LoopExecutor>> executors = new ArrayList<>();

    private int sweepAtSize = 16;
    private boolean closed;

    public LoopExecutors(Engine engine) {
        this.engine = engine;
    }

    public synchronized ScheduledExecutorService create(boolean ownsBase, @Nullable Executor workers) {
        var executor = new LoopExecutor(engine, ownsBase, workers);
        if (closed) {
            executor.baseClosed();
            return executor;
        }
        if (executors.size() == sweepAtSize) {
            executors.removeIf(reference -> reference.get() == null);
            sweepAtSize = 2 * executors.size() + 16;
        }
        executors.add(new WeakReference<>(executor));
        return executor;
    }

    /** For {@link EventBase#onClose}. It needs no memory. */
    public void baseClosed() {
        synchronized (this) {
            closed = true;
        }
        for (int i = 0; i < executors.size(); i++) {
            LoopExecutor executor = executors.get(i).get();
            if (executor != null) {
                executor.baseClosed();
            }
        }
    }
}
