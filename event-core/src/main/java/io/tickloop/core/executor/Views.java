package io.tickloop.core.executor;

import io.tickloop.core.engine.Engine;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** Makes the executors of one base, and shuts them down when it closes. It is thread-safe. */
public final class Views {
    private final Engine engine;

    /** Weak, so that a view which nobody holds and which has no task does not pile up here. */
    private final Set<LoopExecutor> executors = Collections.newSetFromMap(new WeakHashMap<>());

    public Views(Engine engine) {
        this.engine = engine;
        engine.lifecycle.onClose(() -> snapshot().forEach(LoopExecutor::baseClosed));
    }

    public ScheduledExecutorService newView() {
        return register(new LoopExecutor(engine, false));
    }

    public ScheduledExecutorService newOwner() {
        return register(new LoopExecutor(engine, true));
    }

    private LoopExecutor register(LoopExecutor executor) {
        synchronized (executors) {
            executors.add(executor);
        }
        if (engine.lifecycle.isClosed()) {
            executor.baseClosed();
        }
        return executor;
    }

    private List<LoopExecutor> snapshot() {
        synchronized (executors) {
            return List.copyOf(executors);
        }
    }
}
