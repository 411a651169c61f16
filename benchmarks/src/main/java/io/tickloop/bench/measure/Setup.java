package io.tickloop.bench.measure;

import io.tickloop.EventBase;
import java.util.Optional;

/** How a Tickloop contender departs from the default options. */
public record Setup(Optional<String> timerQueue, Optional<String> backend, boolean commonTimeouts, boolean cachedTime) {
    public static final Setup DEFAULT = new Setup(Optional.empty(), Optional.empty(), false, false);
    public static final Setup HEAP = new Setup(Optional.of("heap"), Optional.empty(), false, false);
    public static final Setup WHEEL = new Setup(Optional.of("wheel"), Optional.empty(), false, false);
    public static final Setup COMMON = new Setup(Optional.empty(), Optional.empty(), true, false);
    public static final Setup NIO = new Setup(Optional.empty(), Optional.of("nio"), false, false);

    public Setup withCachedTime() {
        return new Setup(timerQueue, backend, commonTimeouts, true);
    }

    public EventBase.Builder builder() {
        EventBase.Builder builder = EventBase.builder();
        timerQueue.ifPresent(builder::timerQueue);
        backend.ifPresent(builder::backend);
        return cachedTime ? builder.cachedTime() : builder;
    }
}
