package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Ready;
import io.tickloop.net.ListenerStatistics.Failure;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.kernel.TableReader;
import io.tickloop.net.report.FailureLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the connections of one base share: buffers, the list of those that are open, and the turns of those that have
 * work without their socket being ready. It lives until the base closes.
 *
 * <p>{@link #of} and the two ways to submit are for any thread. All else is for the loop's thread, or the closing one.
 */
final class ConnectionLoop {
    private static final Map<EventBase, ConnectionLoop> ALL = new ConcurrentHashMap<>();
    private static final AtomicInteger COUNT = new AtomicInteger();

    /**
     * How many connections are served right after the one that woke them. Further ones take turns with other events.
     */
    private static final int FOLLOW_UPS = 8;

    final EventBase base;
    final int number = COUNT.getAndIncrement();
    final Buffers buffers = new Buffers();

    /** For connections that have no listener. */
    final ReplySize replies = new ReplySize();

    private final ArrayDeque<Requests> followUps = new ArrayDeque<>(FOLLOW_UPS);
    private final List<Throwable> errorsAtClose = new ArrayList<>();
    private final Map<Failure, FailureLog> logs = new EnumMap<>(Failure.class);
    private @Nullable Driver newest;

    /** Null until it is first needed, unless a test has set it. */
    volatile @Nullable TableReader tableReader;

    /** It is zero unless a connection is being served. */
    private int followUpsLeft;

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
        followUpsLeft = FOLLOW_UPS;
        try {
            driver.serve(ready);
        } finally {
            serveFollowUps();
        }
    }

    private void serveFollowUps() {
        Requests next = followUps.poll();
        if (next == null) {
            followUpsLeft = 0;
            return;
        }
        try {
            next.followUp();
        } finally {
            serveFollowUps();
        }
    }

    /**
     * Has a connection served after the current callback. As a task, it gets the fairness that the base gives tasks.
     */
    void schedule(Requests connection) {
        if (followUpsLeft > 0) {
            followUps.add(connection);
            followUpsLeft--;
        } else {
            trySubmit(connection);
        }
    }

    /** Has a connection served again after it ran out of memory, and returns whether it could. */
    boolean retry(Requests connection) {
        try {
            return trySubmit(connection);
        } catch (OutOfMemoryError again) {
            return false;
        }
    }

    /** Passes an error to the base's handler. A task throws it, since an I/O event that threw would have to rest. */
    void report(Throwable error) {
        if (!trySubmit(() -> ConnectionLoop.<RuntimeException>rethrow(error))) {
            errorsAtClose.add(error);
        }
    }

    /** Does the same with an event that has the source's name, which the error handler is given and logs. */
    void report(Throwable error, Object source) {
        Event named;
        try {
            named = base.newTimer((event, ready) -> ConnectionLoop.<Exception>rethrow(error))
                    .named(source.toString());
            named.activate();
        } catch (IllegalStateException closing) {
            report(error);
            return;
        }
        // A base that closes drops its events, but runs its tasks.
        boolean submitted = trySubmit(() -> {
            if (named.cancel()) {
                ConnectionLoop.<RuntimeException>rethrow(error);
            }
        });
        if (!submitted && named.cancel()) {
            errorsAtClose.add(error);
        }
    }

    TableReader tableReader() {
        TableReader reader = tableReader;
        if (reader == null) {
            reader = TableReader.of(base);
            tableReader = reader;
        }
        return reader;
    }

    FailureLog logOf(Failure kind) {
        return logs.computeIfAbsent(kind, first -> new FailureLog(base, this::report));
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
        followUps.clear();
        logs.values().forEach(FailureLog::flush);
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
