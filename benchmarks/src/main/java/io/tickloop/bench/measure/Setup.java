package io.tickloop.bench.measure;

import io.tickloop.EventBase;
import java.time.Duration;
import java.util.Optional;

/**
 * The modules and options of a Tickloop contender. Every other setting is at its default.
 *
 * @param usesCommonTimeout whether the workload declares its delay as a common timeout. The module for those is there
 *     in any case.
 * @param watchesChannel whether the loop of a timer workload also watches a socket, on which nothing comes
 */
public record Setup(
        String name,
        String backend,
        String timerQueue,
        boolean usesCommonTimeout,
        boolean cachedTime,
        Duration tolerance,
        boolean watchesChannel) {
    /** What {@code event-core} alone brings. */
    public static final Setup CORE = new Setup("tickloop-core", "nio", "wheel");

    /** The fastest set on Linux. */
    public static final Setup LINUX = new Setup("tickloop-linux", "epoll", "wheel");

    // Each of these differs from one of those two in what its name says.
    public static final Setup HEAP = new Setup("tickloop-heap", "nio", "heap");
    public static final Setup COMMON =
            new Setup("tickloop-heap-common", "nio", "heap", true, false, Duration.ZERO, false);
    public static final Setup CACHED = new Setup("tickloop-cached", "nio", "wheel", false, true, Duration.ZERO, false);
    public static final Setup TOLERANT =
            new Setup("tickloop-tolerant", "nio", "wheel", false, false, Duration.ofMillis(1), false);
    public static final Setup GIVEN_BASE = new Setup("tickloop-given-base", "nio", "wheel");
    public static final Setup POLL = new Setup("tickloop-poll", "poll", "wheel");
    public static final Setup CHANNEL = new Setup("tickloop-channel", "nio", "wheel").besideChannel();

    private Setup(String name, String backend, String timerQueue) {
        this(name, backend, timerQueue, false, false, Duration.ZERO, false);
    }

    public Setup besideChannel() {
        return new Setup(name, backend, timerQueue, usesCommonTimeout, cachedTime, tolerance, true);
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
