package io.tickloop.net;

import io.tickloop.EventBase;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.kernel.TableReader;
import io.tickloop.net.report.Causes;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What has been asked of a connection, as one word of bits, and the cause if it was asked to fail. Any thread may make
 * a request; the {@link Driver} acts on it on the loop's thread. This is all of the connection that the
 * output side and the transport get to see. Run as a task or by a timer, it has the connection served.
 *
 * <p>This object's monitor is <em>the connection's lock</em>. It guards changes of the word and the output queue. No
 * callback runs under it, and no other connection's lock is taken under it.
 *
 * <p>A call takes the lock, wakes the connection, and only then changes anything. Waking is the step that can run out
 * of heap or stack, so a call that throws has changed nothing. The task that it wakes begins by taking the lock, and so
 * cannot miss the change.
 */
final class Requests implements Transport.Host {
    static final int PAUSE = 1;

    /** Offer the unread input again, without waiting for new bytes. */
    static final int OFFER = 1 << 1;

    /** Upgrade to TLS. It is set until that handshake is done. */
    static final int START_TLS = 1 << 2;

    static final int NEW_READ_TIMEOUT = 1 << 3;
    static final int NEW_WRITE_TIMEOUT = 1 << 4;

    /** Drop further writes. Without {@link #END_OUTPUT}, the stream is cut after what is queued. */
    static final int NO_MORE_WRITES = 1 << 5;

    /** End the stream cleanly after what is queued. */
    static final int END_OUTPUT = 1 << 6;

    /** Discard input, and close at the peer's end. */
    static final int CLOSE = 1 << 7;

    /** Close once nothing more is going to be written, as the default {@code onEnd} asks. */
    static final int CLOSE_WHEN_DONE = 1 << 8;

    // The four ways to fail, from the gentlest. Ending says what each means. Of several, the harshest counts.

    static final int FAIL_AFTER_INPUT = 1 << 9;
    static final int FAIL_AFTER_OUTPUT = 1 << 10;
    static final int EXPIRE = 1 << 11;
    static final int ABORT = 1 << 12;

    // Two facts, which the other ends of pipes need to know on their own threads.

    /** The peer's end has been delivered. */
    static final int PEER_ENDED = 1 << 13;

    /** The connection has closed, and its cause can no longer change. */
    static final int CLOSED = 1 << 14;

    static final int FAIL_AT_ONCE = EXPIRE | ABORT;
    static final int FAIL = FAIL_AFTER_INPUT | FAIL_AFTER_OUTPUT | FAIL_AT_ONCE;

    /** The word's upper half keeps the bit of the first failure. */
    private static final int FIRST_FAILURE_SHIFT = 16;

    private static final long PAUSE_FOR_MEMORY = TimeUnit.MILLISECONDS.toNanos(1);

    final ConnectionLoop loop;
    private final Driver driver;
    private volatile int word;
    private volatile @Nullable Throwable cause;

    /** Whether another thread has submitted this as a task, which has not yet begun. */
    private boolean taskSubmitted;

    /** Whether the loop's thread has asked for the connection to be served, and that has not begun. */
    private boolean scheduled;

    /** Whether the sending part of a turn is still to come, which makes a wake from a callback needless. */
    private boolean sendingFollows;

    Requests(ConnectionLoop loop, Driver driver) {
        this.loop = loop;
        this.driver = driver;
    }

    /** Whether any of the bits is set. */
    boolean has(int bits) {
        return (word & bits) != 0;
    }

    /** Sets bits and has the loop act on them. */
    void make(int bits) {
        change(bits, 0);
    }

    synchronized void change(int set, int cleared) {
        wake();
        word = (word & ~cleared) | set;
    }

    /** Changes bits without a wake, for the loop's thread while it serves this connection. */
    synchronized void note(int set, int cleared) {
        word = (word & ~cleared) | set;
    }

    /** Asks for the end of the output, and for more. After a failure that end is no clean one. */
    synchronized void endOutput(int more) {
        make(NO_MORE_WRITES | more | (has(FAIL) ? 0 : END_OUTPUT));
    }

    /** Has the connection fail in one of the four ways. The first cause stays. */
    synchronized void fail(int way, Throwable reason) {
        wake();
        noteFailure(way, reason);
    }

    /**
     * Does what {@link #fail} does, with a cause of our own or the socket's, to which it adds the connection's name.
     */
    void failNamed(int way, IOException reason) {
        fail(way, named(reason));
    }

    IOException named(IOException reason) {
        return Causes.named(reason, driver.link.describe());
    }

    /** Does what {@link #fail} does, without a wake. It allocates nothing. */
    synchronized void noteFailure(int way, Throwable reason) {
        if ((word & CLOSED) != 0) {
            return;
        }
        if ((word & FAIL) == 0) {
            cause = reason;
            word |= way | way << FIRST_FAILURE_SHIFT;
        }
        word |= way;
    }

    /** Replaces the cause, or gives one to a close that is no failure. */
    synchronized void explain(Throwable reason) {
        cause = reason;
    }

    @Nullable
    Throwable cause() {
        return cause;
    }

    /** The way of the first failure, which is the one that the other end of a pipe follows. */
    int firstFailure() {
        return word >>> FIRST_FAILURE_SHIFT;
    }

    /** Has the connection served soon. */
    @Override
    public void wake() {
        if (has(CLOSED)) {
            return;
        }
        if (loop.base.isLoopThread()) {
            if (!sendingFollows && !scheduled) {
                loop.schedule(this);
                scheduled = true;
            }
            return;
        }
        synchronized (this) {
            // If the base refuses, it is closing, and will close this connection.
            taskSubmitted = taskSubmitted || loop.trySubmit(this);
        }
    }

    /** Does what {@link #wake} does however full the heap is, for a caller that holds no lock and cannot throw. */
    void wakeWithoutFail() {
        while (true) {
            try {
                wake();
                return;
            } catch (OutOfMemoryError full) {
                if (loop.base.isLoopThread()) {
                    driver.link.watch(true, true); // The loop must not wait, so the socket's readiness has to do.
                    return;
                }
                LockSupport.parkNanos(this, PAUSE_FOR_MEMORY);
            }
        }
    }

    // ---- For the loop's thread.

    void setSendingFollows(boolean follows) {
        sendingFollows = follows;
    }

    @Override
    public void run() {
        synchronized (this) {
            taskSubmitted = false;
        }
        scheduled = false;
        loop.serve(driver, null);
    }

    /** Serves the connection right after the one whose callback woke it. */
    void followUp() {
        scheduled = false;
        driver.serve(null);
    }

    // ---- For the transport.

    @Override
    public EventBase base() {
        return loop.base;
    }

    @Override
    public Buffers buffers() {
        return loop.buffers;
    }

    @Override
    public TableReader tableReader() {
        return loop.tableReader();
    }

    @Override
    public void timedOut(IOException reason) {
        failNamed(EXPIRE, reason);
    }

    @Override
    public boolean hasQueuedOutput() {
        return !driver.outbox.isEmpty();
    }

    @Override
    public boolean isClosing() {
        return has(CLOSE | FAIL_AFTER_OUTPUT);
    }
}
