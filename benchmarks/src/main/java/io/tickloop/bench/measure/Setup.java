package io.tickloop.bench.measure;

import io.tickloop.EventBase;
import java.time.Duration;
import java.util.Optional;

/**
 * The modules and options of a Tickloop contender. Every other setting is at its default.
 *
 * @param usesCommonTimeout whether the workload declares its delay as a common timeout. The module for those is there
 *     in any case.
 */
public record Setup(
        String name,
        String backend,
        String timerQueue,
        boolean usesCommonTimeout,
        boolean cachedTime,
        Duration tolerance) {
    /** What {@code event-core} alone brings. */
    public static final Setup CORE = new Setup("tickloop-core", "nio", "wheel");

    /** The fastest set on Linux. */
    public static final Setup LINUX = new Setup("tickloop-linux", "epoll", "wheel");

    /** Differs from {@link #LINUX} in the queue alone. */
    public static final Setup HEAP = new Setup("tickloop-linux-heap", LINUX.backend, "heap");

    public static final Setup COMMON = HEAP.withCommonTimeout();
    public static final Setup CACHED = LINUX.withCachedTime();
    public static final Setup POLL = new Setup("tickloop-poll", "poll", LINUX.timerQueue);

    private Setup(String name, String backend, String timerQueue) {
        this(name, backend, timerQueue, false, false, Duration.ZERO);
    }

    private Setup withCommonTimeout() {
        return new Setup(name + "-common", backend, timerQueue, true, cachedTime, tolerance);
    }

    private Setup withCachedTime() {
        return new Setup(name + "-cached", backend, timerQueue, usesCommonTimeout, true, tolerance);
    }

    public Setup withTolerance(Duration allowed) {
        return new Setup(name + "-tolerant", backend, timerQueue, usesCommonTimeout, cachedTime, allowed);
    }

    public EventBase.Builder builder() {
        EventBase.Builder builder = EventBase.builder().backend(backend).timerQueue(timerQueue);
        if (!tolerance.isZero()) {
            builder.tolerance(tolerance);
        }
        return cachedTime ? builder.cachedTime() : builder;
    }

    public Optional<String> whyUnavailable() {
        try {
            builder().build().close();
            return Optional.empty();
        } catch (IllegalStateException refusal) {
            return Optional.of(String.valueOf(refusal.getMessage()));
        }
    }

    public String describe() {
        return name + " is " + backend + ", the " + timerQueue + " and common timeouts";
    }
}
