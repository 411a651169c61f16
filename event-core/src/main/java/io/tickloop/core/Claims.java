package io.tickloop.core;

import java.util.Collection;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one {@link IoWatch} of each {@linkplain Targets target}, for the events that claim it. An event claims its
 * target before it is added, on the caller's thread, and lets go when it is cancelled. That takes no lock, and tells
 * any thread at once whether an add would mix edge and level triggering, and whether a cancel has ended a channel's
 * last event.
 */
final class Claims {
    private final ConcurrentHashMap<Object, IoWatch> watches = new ConcurrentHashMap<>();

    /** Claims a target, trying first the watch that was its own last time. */
    IoWatch claim(Object target, boolean edgeTriggered, @Nullable IoWatch likely) {
        IoWatch watch = likely == null ? watchOf(target) : likely;
        while (!watch.tryClaim(edgeTriggered)) {
            watches.remove(target, watch); // The loop has retired it, and may not have got this far.
            watch = watchOf(target);
        }
        return watch;
    }

    private IoWatch watchOf(Object target) {
        IoWatch known = watches.get(target);
        if (known != null) {
            return known;
        }
        var watch = new IoWatch(target);
        known = watches.putIfAbsent(target, watch);
        return known == null ? watch : known;
    }

    /** Forgets a watch that the backend does not have, unless an event has claimed it meanwhile. */
    void retire(IoWatch watch) {
        if (watch.tryRetire()) {
            watches.remove(watch.target, watch);
        }
    }

    Collection<IoWatch> watches() {
        return watches.values();
    }

    void clear() {
        watches.clear();
    }
}
