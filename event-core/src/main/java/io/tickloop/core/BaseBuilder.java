package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.BackendInfo;
import io.tickloop.ErrorHandler;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.Feature;
import io.tickloop.MonotonicClock;
import io.tickloop.Stall;
import io.tickloop.core.monitor.StallDetector;
import io.tickloop.core.provider.BackendChoice;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.provider.TimerQueueChoice;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Settings;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The builder that {@link EventBase#builder} finds. It is public only for {@link java.util.ServiceLoader}. */
public final class BaseBuilder implements EventBase.Builder {
    private static final int MAX_PRIORITIES = 256;
    private static final AtomicInteger UNNAMED_BASES = new AtomicInteger();

    private final Settings settings = new Settings();
    private final Set<Feature> required = EnumSet.noneOf(Feature.class);
    private final List<UnaryOperator<Backend>> wrappers = new ArrayList<>();
    // At most one of each pair is set. With neither, a system property or the rank decides.
    private @Nullable String backendName;
    private @Nullable BackendProvider backendProvider;
    private @Nullable String queueName;
    private @Nullable Supplier<? extends TimerQueue<TimerNode>> queues;

    private @Nullable String name;

    /** Creates a builder with the default settings. */
    public BaseBuilder() {}

    @Override
    public EventBase.Builder backend(String name) {
        backendName = requireNonNull(name, "name");
        backendProvider = null;
        return this;
    }

    @Override
    public EventBase.Builder backend(BackendProvider provider) {
        backendProvider = requireNonNull(provider, "provider");
        backendName = null;
        return this;
    }

    @Override
    public EventBase.Builder require(Feature... features) {
        required.addAll(List.of(features));
        return this;
    }

    @Override
    public EventBase.Builder wrapBackend(UnaryOperator<Backend> wrapper) {
        wrappers.add(requireNonNull(wrapper, "wrapper"));
        return this;
    }

    @Override
    public EventBase.Builder timerQueue(String name) {
        queueName = requireNonNull(name, "name");
        queues = null;
        return this;
    }

    @Override
    public EventBase.Builder timerQueue(Supplier<? extends TimerQueue<TimerNode>> queues) {
        this.queues = requireNonNull(queues, "queues");
        queueName = null;
        return this;
    }

    @Override
    public EventBase.Builder priorities(int count) {
        if (count < 1 || count > MAX_PRIORITIES) {
            throw new IllegalArgumentException(
                    "The number of priorities must be from 1 to " + MAX_PRIORITIES + ", but is " + count);
        }
        settings.priorities = count;
        return this;
    }

    @Override
    public EventBase.Builder batchLimit(int callbacks) {
        settings.batchLimit = atLeastOne(callbacks, "batch limit");
        return this;
    }

    @Override
    public EventBase.Builder batchBudget(Duration budget) {
        settings.batchBudget = Nanos.ofPositive(budget, "batch budget");
        return this;
    }

    @Override
    public EventBase.Builder submissionLimit(int submissions) {
        settings.submissionLimit = atLeastOne(submissions, "submission limit");
        return this;
    }

    @Override
    public EventBase.Builder clock(MonotonicClock clock) {
        settings.clock = requireNonNull(clock, "clock");
        return this;
    }

    @Override
    public EventBase.Builder wallClock(Clock clock) {
        settings.wallClock = requireNonNull(clock, "clock");
        return this;
    }

    @Override
    public EventBase.Builder cachedTime() {
        settings.cachedTime = true;
        return this;
    }

    @Override
    public EventBase.Builder tolerance(Duration lateness) {
        if (lateness.isNegative()) {
            throw new IllegalArgumentException("The tolerance must not be negative, but is " + lateness);
        }
        settings.tolerance = Nanos.of(lateness);
        return this;
    }

    @Override
    public EventBase.Builder threadFactory(ThreadFactory factory) {
        settings.threadFactory = requireNonNull(factory, "factory");
        return this;
    }

    @Override
    public EventBase.Builder errorHandler(ErrorHandler handler) {
        settings.errorHandler = requireNonNull(handler, "handler");
        return this;
    }

    @Override
    public EventBase.Builder name(String name) {
        this.name = requireNonNull(name, "name");
        return this;
    }

    @Override
    public EventBase.Builder detectStalls(Duration threshold) {
        return detectStalls(threshold, StallDetector::log);
    }

    @Override
    public EventBase.Builder detectStalls(Duration threshold, Consumer<? super Stall> listener) {
        requireNonNull(listener, "listener");
        settings.stallThreshold = Nanos.ofPositive(threshold, "stall threshold");
        settings.stallListener = listener;
        return this;
    }

    @Override
    public List<BackendInfo> backends() {
        return BackendChoice.list();
    }

    @Override
    public EventBase build() {
        return open(nextName());
    }

    @Override
    public ScheduledExecutorService buildScheduledExecutor() {
        return openExecutor(null);
    }

    @Override
    public ScheduledExecutorService buildScheduledExecutor(Executor workers) {
        return openExecutor(requireNonNull(workers, "workers"));
    }

    private ScheduledExecutorService openExecutor(@Nullable Executor workers) {
        LoopBase base = open(nextName());
        try {
            return base.newOwningExecutor(workers);
        } catch (RuntimeException | Error e) {
            base.close();
            throw e;
        }
    }

    @Override
    public EventBaseGroup buildGroup(int size) {
        atLeastOne(size, "size of a group");
        String prefix = nextName();
        return LoopGroup.start(size, index -> open(prefix + "-" + index));
    }

    private String nextName() {
        return name != null ? name : "tickloop-" + UNNAMED_BASES.incrementAndGet();
    }

    private LoopBase open(String baseName) {
        Supplier<? extends TimerQueue<TimerNode>> chosenQueues =
                queues != null ? queues : TimerQueueChoice.of(queueName);
        OpenBackend backend = backendProvider != null
                ? BackendChoice.given(backendProvider, required)
                : BackendChoice.of(backendName, required);
        try {
            for (UnaryOperator<Backend> wrapper : wrappers) {
                backend = backend.wrappedBy(wrapper);
            }
            return new LoopBase(baseName, settings, backend, chosenQueues);
        } catch (RuntimeException | Error e) {
            backend.closeAfter(e);
            throw e;
        }
    }

    private static int atLeastOne(int value, String what) {
        if (value < 1) {
            throw new IllegalArgumentException("The " + what + " must be at least 1, but is " + value);
        }
        return value;
    }
}
