package io.tickloop.core.inbox;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Tracked} entries that the loop has yet to tell. Telling them late takes the lock once for many, and by
 * then most tasks have run and have nothing left to do. Only the loop's thread changes it.
 */
public final class Tracker {
    /** A default batch. */
    private static final int CAPACITY = 1024;

    private final Object lock;

    private @Nullable Object[] entries = new Object[CAPACITY];
    private int size;

    Tracker(Object lock) {
        this.lock = lock;
    }

    /** For an entry that leaves a lane, the caller holds the lock. */
    public void add(Tracked entry) {
        if (size == CAPACITY) {
            flush();
        }
        entries[size] = entry;
        size++;
    }

    /** Called after each batch, and before the loop sleeps or returns, so that no entry is kept for long. */
    public void flush() {
        if (size == 0) {
            return;
        }
        synchronized (lock) {
            for (int i = 0; i < size; i++) {
                ((Tracked) requireNonNull(entries[i])).track();
            }
            clear();
        }
    }

    /** Under load it takes a new array, since G1 has a fence after each store of a young object in an old one. */
    private void clear() {
        if (size < CAPACITY / 2 || !tryRenew()) {
            Arrays.fill(entries, 0, size, null);
        }
        size = 0;
    }

    private boolean tryRenew() {
        try {
            entries = new Object[CAPACITY];
            return true;
        } catch (OutOfMemoryError error) {
            return false;
        }
    }

    /** Shows the entries, under the lock. Any thread may call it. */
    void forEach(Consumer<Object> action) {
        synchronized (lock) {
            for (int i = 0; i < size; i++) {
                Object entry = entries[i]; // One that the loop is adding without the lock is over, and may be missed.
                if (entry != null) {
                    action.accept(entry);
                }
            }
        }
    }
}
