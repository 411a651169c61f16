package io.tickloop.examples;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cache's keys, with a timer for each that expires. It evicts nothing else. It is for the loop's thread. */
final class CacheStore {
    private static final long NO_EXPIRY = -1;
    private static final long NO_KEY = -2;

    private final Map<String, Entry> entries = new HashMap<>();
    private final EventBase base;

    private static final class Entry {
        final String value;
        long deadline;

        @Nullable
        Event timer;

        Entry(String value) {
            this.value = value;
        }
    }

    CacheStore(EventBase base) {
        this.base = base;
    }

    @Nullable
    String get(String key) {
        Entry entry = find(key);
        return entry == null ? null : entry.value;
    }

    /** Replaces the value, and forgets any expiry. */
    void put(String key, String value) {
        cancelTimer(entries.put(key, new Entry(value)));
    }

    /** Returns whether the key was there. */
    boolean remove(String key) {
        boolean found = find(key) != null;
        cancelTimer(entries.remove(key));
        return found;
    }

    /** Returns whether the key was there. */
    boolean expire(String key, Duration life) {
        Entry entry = find(key);
        if (entry == null) {
            return false;
        }
        if (entry.timer == null) {
            entry.timer = base.newTimer((timer, ready) -> entries.remove(key));
        }
        entry.deadline = base.now() + life.toNanos();
        entry.timer.addAt(entry.deadline);
        return true;
    }

    /** The answer to TTL: the nearest whole number of seconds, or one of the two negative codes. */
    long secondsLeft(String key) {
        Entry entry = find(key);
        if (entry == null) {
            return NO_KEY;
        }
        return entry.timer == null
                ? NO_EXPIRY
                : Duration.ofNanos(entry.deadline - base.now()).plusMillis(500).toSeconds();
    }

    /** A key is gone from its deadline on, even if a request runs ahead of its timer in that turn. */
    private @Nullable Entry find(String key) {
        Entry entry = entries.get(key);
        return entry != null && entry.timer != null && entry.deadline - base.now() <= 0 ? null : entry;
    }

    private static void cancelTimer(@Nullable Entry entry) {
        if (entry != null && entry.timer != null) {
            entry.timer.cancel();
        }
    }
}
