package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.Ready;
import io.tickloop.net.buffer.Buffers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * What the connections of one base share: buffers, the list of those that are open, and the queue of those that have
 * work without their socket being ready. It lives until the base closes.
 *
 * <p>{@link #of} and {@link #submit} are for any thread. All else is for the loop's thread, or the closing one.
 */
final class ConnectionLoop {
    private static final Map<EventBase, ConnectionLoop> ALL = new ConcurrentHashMap<>();

    /** How many turns a drain gives to work that it caused itself, before other events get theirs. */
    private static final int FOLLOW_UPS = 8;

    final EventBase base;
    final Buffers buffers = new Buffers();
    private final ArrayDeque<Driver> woken = new ArrayDeque<>();
    private final List<Throwable> errorsAtClose = new ArrayList<>();
    private final Runnable drainTask = this::drainAsTask;
    private @Nullable Driver newest;
    private boolean serving;
    private boolean drainSubmitted;

    private ConnectionLoop(EventBase base) {
        this.base = base;
    }

    static ConnectionLoop of(EventBase base) {
        return ALL.computeIfAbsent(requireNonNull(base, "base"), key -> {
            var loop = new ConnectionLoop(key);
            key.onClose(loop::close);
            return loop;
        });
    }

    /** Runs a task on the loop. One that is accepted runs before {@link #close}. */
    void submit(Runnable task) {
        if (!trySubmit(task)) {
            throw new IllegalStateException("The base is closed");
        }
    }

    boolean trySubmit(Runnable task) {
        try {
            base.executeUnlimited(task);
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    void add(Driver driver) {
        driver.older = newest;
        if (newest != null) {
            newest.newer = driver;
        }
        newest = driver;
    }

    void remove(Driver driver) {
        if (driver.newer == null) {
            newest = driver.older;
        } else {
            driver.newer.older = driver.older;
        }
        if (driver.older != null) {
            driver.older.newer = driver.newer;
        }
        driver.older = null;
        driver.newer = null;
    }

    /** Serves a connection, and then those that its callbacks wrote to. Never called from inside a handler. */
    void serve(Driver driver, @Nullable Ready ready) {
        serving = true;
        try {
            driver.serve(ready);
        } finally {
            drain();
        }
    }

    /** Has a connection served after the current callback. */
    void enqueue(Driver driver) {
        if (!driver.enqueued) {
            woken.add(driver);
            driver.enqueued = true;
        }
        if (!serving && !drainSubmitted) {
            drainSubmitted = trySubmit(drainTask);
        }
    }

    private void drainAsTask() {
        drainSubmitted = false;
        serving = true;
        drain();
    }

    private void drain() {
        try {
            for (int turns = woken.size() + FOLLOW_UPS; turns > 0 && !woken.isEmpty(); turns--) {
                Driver driver = woken.remove();
                driver.enqueued = false;
                driver.serve(null);
            }
        } finally {
            serving = false;
            if (!woken.isEmpty() && !drainSubmitted) {
                drainSubmitted = trySubmit(drainTask);
            }
        }
    }

    /** Passes an error to the base's handler. A task throws it, since an I/O event that threw would have to rest. */
    void report(Throwable error) {
        if (!trySubmit(() -> ConnectionLoop.<RuntimeException>rethrow(error))) {
            errorsAtClose.add(error);
        }
    }

    /** All are flushed before any closes, since the close of one aborts those that are piped to it. */
    private void close() {
        ALL.remove(base);
        for (Driver each = newest; each != null; each = each.older) {
            each.flushForLastTime();
        }
        while (newest != null) {
            newest.closeWithBase();
        }
        woken.clear();
        buffers.release();
        if (!errorsAtClose.isEmpty()) {
            // A hook can throw only once.
            Throwable first = errorsAtClose.get(0);
            errorsAtClose.stream().filter(other -> !other.equals(first)).forEach(first::addSuppressed);
            errorsAtClose.clear();
            ConnectionLoop.<RuntimeException>rethrow(first);
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable error) throws T {
        throw (T) error;
    }
}
