package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.NO_MORE_WRITES;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.Entry;
import io.tickloop.net.buffer.Holder;
import io.tickloop.net.buffer.LaterBytes;
import io.tickloop.net.buffer.Ledger;
import io.tickloop.net.buffer.OutputQueue;
import io.tickloop.net.buffer.RecentWrites;
import io.tickloop.net.buffer.SharedBytes;
import io.tickloop.net.buffer.TlsStart;
import io.tickloop.net.report.LimitPassed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection's writes from any thread, holds them to the marks and limits, and keeps them for the
 * {@link Sender}.
 *
 * <p>Output is the {@link RecentWrites}, followed by the {@link OutputQueue}. The loop's thread adds to the recent
 * writes only while there is no queue. It needs no lock for that: if another thread writes or closes at the same
 * moment, the loop's write counts as the earlier, and does go out first. Each time the connection is served, the recent
 * bytes that the socket did not take move to the front of the queue.
 */
final class Outbox implements Holder {
    /** So many open stages make a connection unwritable, however small their replies are expected to be. */
    private static final int MOST_OPEN_STAGES = 1024;

    /** What a file adds to its bytes for the marks, so that small files cannot use up all descriptors. */
    private static final int OPEN_FILE = 8 << 10;

    final RecentWrites recent;

    private final Driver driver;

    // Written under the connection's lock.

    /** Null while nothing is queued. */
    private volatile @Nullable OutputQueue queue;

    private volatile boolean full;

    /**
     * What stopped a write half way. Storing it needs neither heap nor stack, and the loop then fails the connection.
     */
    private volatile @Nullable Throwable tornBy;

    /** Whether {@link #isWritable} has said no since the output last drained, so that more may be on its way. */
    private volatile boolean writerWaits;

    /** Whether the ledger has been told of memory beside the queue. It is for the loop's thread. */
    private boolean holdsInput;

    Outbox(Driver driver) {
        this.driver = driver;
        this.recent = new RecentWrites(driver.requests.buffers());
    }

    private Ledger ledger() {
        return driver.settings.budget().ledger(driver.requests.loop.number);
    }

    // ---- For any thread.

    boolean acceptsWrites() {
        return !driver.requests.has(NO_MORE_WRITES | FAIL_AT_ONCE) && tornBy == null;
    }

    /** Whether the output has reached the high mark, and not yet fallen to the low one. */
    boolean isFull() {
        return full;
    }

    boolean isWritable() {
        if (full) {
            writerWaits = true;
            return false;
        }
        return acceptsWrites();
    }

    boolean hasWaitingWriter() {
        return full && writerWaits;
    }

    long size() {
        synchronized (driver.requests) {
            return recent.size() + (queue == null ? 0 : queue.size());
        }
    }

    /** Copies a part of a {@code byte[]} or a {@code ByteBuffer}. */
    boolean write(Object source, int offset, int length) {
        if (length == 0) {
            return acceptsWrites();
        }
        return tryCopyRecent(source, offset, length) || add(source, offset, length);
    }

    /** Copies and consumes all of an input. */
    boolean write(Input input) {
        ByteBuffer bytes = input.view();
        int length = bytes.remaining();
        boolean queued = write(bytes, bytes.position(), length);
        input.skip(length);
        return queued;
    }

    boolean writeShared(ByteBuffer bytes) {
        if (!bytes.hasRemaining()) {
            return acceptsWrites();
        }
        // A copy to the write buffer is only the way to the socket, which needs a direct buffer in any case.
        return tryCopyRecent(bytes, bytes.position(), bytes.remaining())
                || tryShareRecent(bytes)
                || add(new SharedBytes(bytes, bytes.position(), bytes.limit()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action passes its own failures to the connection.
    boolean writeLater(CompletionStage<byte[]> stage) {
        var entry = new LaterBytes();
        // First, so that no entry is queued that would never be completed.
        stage.whenComplete((bytes, error) -> complete(entry, bytes, error));
        return add(entry);
    }

    boolean add(Entry entry) {
        return add(entry, 0, 0);
    }

    /** Keeps later writes back until {@link #removeTlsStart}. The caller holds the connection's lock. */
    boolean addTlsStart() {
        return acceptsWrites() && append(new TlsStart(), 0, 0);
    }

    /** Adds an {@link Entry}, or copies a part of a {@code byte[]} or a {@code ByteBuffer}. */
    private boolean add(Object source, int offset, int length) {
        // Before the write, since nothing may throw after it. The loop checks again when it serves the connection.
        ledger().enforce();
        synchronized (driver.requests) {
            if (source instanceof LaterBytes later && later.failure() != null && acceptsWrites()) {
                driver.requests.fail(ABORT, later.failure());
            }
            long size = source instanceof Entry entry ? entry.sizeInMemory() : length;
            return acceptsWrites() && isWithinLimit(size) && append(source, offset, length);
        }
    }

    private boolean append(Object source, int offset, int length) {
        boolean onLoop = driver.requests.base().isLoopThread();
        driver.requests.wake();
        try {
            if (source instanceof Entry entry) {
                queue().append(entry);
            } else if (onLoop && queue == null && recent.canCopy(length)) {
                recent.copy(source, offset, length);
            } else {
                queue().append(source, offset, length, onLoop ? driver.requests.buffers() : null);
            }
            checkHighMark();
            return true;
        } catch (RuntimeException | Error failure) {
            tornBy = failure;
            throw failure;
        }
    }

    private void complete(LaterBytes entry, byte @Nullable [] bytes, @Nullable Throwable error) {
        try {
            ledger().enforce();
            synchronized (driver.requests) {
                driver.requests.wake();
                if (bytes == null || error != null) {
                    Throwable cause = failureOfStage(error);
                    entry.fail(cause);
                    if (entry.isQueued()) {
                        driver.requests.fail(ABORT, cause);
                    }
                } else if (!entry.isQueued() || isWithinLimit(bytes.length)) {
                    driver.connection.replies().note(bytes.length);
                    entry.complete(bytes);
                    checkHighMark();
                }
            }
        } catch (RuntimeException | Error failure) {
            tornBy = failure;
            driver.requests.wakeWithoutFail();
        }
    }

    private static Throwable failureOfStage(@Nullable Throwable error) {
        if (error == null) {
            return new NullPointerException("A stage that was given to writeLater() completed with null");
        }
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    /** Fails the connection if so many more bytes are too many. */
    private boolean isWithinLimit(long length) {
        long limit = driver.settings.maxQueuedOutput;
        long total = recent.size() + (queue == null ? 0 : queue.sizeInMemory()) + length;
        if (total <= limit) {
            return true;
        }
        long largest = Math.max(Math.max(length, recent.largestWrite()), queue == null ? 0 : queue.largestWrite());
        if (total - largest > limit) {
            driver.requests.failNamed(
                    ABORT,
                    new LimitPassed("Queued output passed the maxQueuedOutput of " + limit
                            + " bytes: write only while isWritable(), or raise the limit"));
        }
        return total - largest <= limit;
    }

    private void checkHighMark() {
        if (sizeForMarks() >= driver.settings.currentHighMark() || openStages() >= MOST_OPEN_STAGES) {
            full = true;
        }
    }

    /** The size, with what open stages are expected to add and what open files cost. */
    private long sizeForMarks() {
        OutputQueue current = queue;
        return current == null
                ? recent.size()
                : size()
                        + (long) current.openStages()
                                * driver.connection.replies().expected()
                        + (long) current.openFiles() * OPEN_FILE;
    }

    private int openStages() {
        return queue == null ? 0 : queue.openStages();
    }

    private OutputQueue queue() {
        if (queue == null) {
            queue = new OutputQueue(ledger(), this);
        }
        return queue;
    }

    /** Drops the queue and all further writes. The recent writes are the loop's to drop. */
    void discard() {
        synchronized (driver.requests) {
            driver.requests.note(NO_MORE_WRITES, 0);
            if (queue != null) {
                queue.discard();
                queue = null;
            }
        }
    }

    @Override
    public long now() {
        return driver.requests.base().now();
    }

    @Override
    public Standing standing() {
        synchronized (driver.requests) {
            return queue == null
                    ? new Standing(0, 0, driver.settings.usualHighMark())
                    : new Standing(queue.sharedMemory(), queue.largestAllocation(), driver.settings.usualHighMark());
        }
    }

    @Override
    public void evict(IOException cause) {
        driver.requests.failNamed(ABORT, cause);
        discard();
    }

    /**
     * Tells the budget how much the connection holds beside its output, and lets it act. It is for the loop's thread.
     */
    void keepBooks(int allocated, long bytesReceived) {
        if (allocated > 0 || holdsInput) {
            ledger().noteInput(this, allocated, bytesReceived);
            holdsInput = allocated > 0;
        }
        ledger().enforce();
    }

    /** Gives all of the connection's memory back to the budget. */
    void closeBooks() {
        ledger().writeOff(this);
        ledger().enforce();
    }

    // ---- The recent writes, for the loop's thread.

    /** A write that reaches no mark needs no lock, which would cost as much as the rest of that write. */
    private boolean tryCopyRecent(Object source, int offset, int length) {
        if (!needsNoLock(length) || !recent.canCopy(length)) {
            return false;
        }
        driver.requests.wake();
        recent.copy(source, offset, length);
        return true;
    }

    /** Spares a broadcast a queue and an entry in the ledger for each connection whose socket takes it at once. */
    private boolean tryShareRecent(ByteBuffer shared) {
        int start = shared.position();
        int length = shared.remaining();
        if (!needsNoLock(length) || recent.size() > 0 || length > Buffers.GATHER_SIZE) {
            return false;
        }
        driver.requests.wake();
        recent.share(shared, start, length);
        return true;
    }

    private boolean needsNoLock(int length) {
        return driver.requests.base().isLoopThread()
                && queue == null
                && (long) recent.size() + length < driver.settings.currentHighMark()
                && acceptsWrites();
    }

    /** Ends the recent writes, and queues what they hold beyond the bytes that have been sent. */
    void queueRecent(int sent) {
        if (sent < recent.size()) {
            synchronized (driver.requests) {
                Entry rest = recent.asEntry(sent);
                queue().prepend(rest);
                // Under the lock too, or another thread would count these bytes twice.
                recent.drop();
            }
        }
        recent.drop();
    }

    // ---- The queue, for the loop's thread.

    /** Whether all that was written has gone. After a torn write that never holds, since the stream has a gap. */
    boolean isEmpty() {
        return recent.size() == 0 && queue == null && tornBy == null;
    }

    void failIfTorn() {
        Throwable failure = tornBy;
        if (failure != null) {
            driver.requests.noteFailure(ABORT, failure);
        }
    }

    boolean hasOpenStages() {
        if (queue == null) {
            return false;
        }
        synchronized (driver.requests) {
            return openStages() > 0;
        }
    }

    /** Returns the first entry of the queue if it can be sent now. */
    @Nullable
    Entry firstIfReady() {
        if (queue == null) {
            return null;
        }
        synchronized (driver.requests) {
            Entry first = queue == null ? null : queue.first();
            return first != null && first.isReady() ? first : null;
        }
    }

    ByteBuffer copyTo(ByteBuffer destination) {
        synchronized (driver.requests) {
            return queue == null ? destination.flip() : queue.copyTo(destination);
        }
    }

    /** Removes bytes that were sent, for which the peer counts as reading for so long. */
    void remove(int sent, long readingNanos) {
        synchronized (driver.requests) {
            if (queue != null) {
                queue.remove(sent, driver.requests.buffers());
                ledger().noteSent(this, sent, readingNanos);
                queue = queue.first() == null ? null : queue;
            }
        }
    }

    /** Whether all that was written before STARTTLS has gone. */
    boolean hasReachedTlsStart() {
        synchronized (driver.requests) {
            return recent.size() == 0 && queue != null && queue.first() instanceof TlsStart;
        }
    }

    void removeTlsStart() {
        synchronized (driver.requests) {
            if (queue != null) {
                queue.removeTlsStart();
                remove(0, 0);
            }
        }
    }

    /** Whether a writer may be waiting to write more, while the budget has no room for what the socket would leave. */
    boolean mustWaitForSocket() {
        return full && driver.settings.budget().isTight() && acceptsWrites();
    }

    /** Returns true once for each time that full output has fallen to the low mark. */
    boolean hasJustDrained() {
        if (!full) {
            return false;
        }
        synchronized (driver.requests) {
            full = sizeForMarks() > driver.settings.currentLowMark() || openStages() >= MOST_OPEN_STAGES;
            if (!full) {
                writerWaits = false;
            }
            return !full;
        }
    }
}
