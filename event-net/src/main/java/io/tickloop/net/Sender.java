package io.tickloop.net;

import io.tickloop.net.buffer.Backlog;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.time.TokenBucket;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The writing half of a connection.
 *
 * <p>Any thread may {@link #write} and {@link #end}; only the loop's thread sends. This object's monitor guards the
 * queue, so all writes have one order, and no callback runs under it. The queue is a stretch of the loop's stage
 * followed by the backlog. Only the loop's thread stages, and only while there is no backlog. Each {@link #send} leaves
 * the stage, moving what the socket did not take to the front of the backlog.
 *
 * <p>The loop's thread stages a write that reaches no mark without the monitor, which would cost as much as the rest of
 * that write. It first sees that there is no backlog, hold or end. If another thread makes one meanwhile, the staged
 * write counts as the earlier of the two, and the stage does go out first. That thread may miss it in the size of the
 * queue.
 */
final class Sender {
    /** Bounds one connection's turn. */
    private static final int WRITES_PER_TURN = 8;

    private static final long NO_HOLD = Long.MAX_VALUE;

    private final SocketConnection connection;

    // Written under the monitor, and read anywhere.

    private volatile boolean full;
    private volatile boolean ending;
    private volatile @Nullable Duration newTimeout;
    private volatile @Nullable Backlog backlog;

    /**
     * How far {@link #sent} may go until an upgrade to TLS is done. All staged bytes come before the upgrade, and are
     * added only when they leave the stage, since another thread cannot count them exactly.
     */
    private volatile long holdAt = NO_HOLD;

    // Guarded by the monitor.

    private long sent;

    // Written by the loop's thread. Others read them only to compare the queue with its limits.

    private int staged;
    private int largestStaged;

    // For the loop's thread.

    private int stageStart;
    private final TokenBucket.@Nullable Member rate;
    private Duration timeout;
    private @Nullable Deadline deadline;
    private long progressSeen;

    /** Whether it waits for the socket to have room. */
    private boolean blocked;

    private boolean ended;

    Sender(SocketConnection connection, Settings settings) {
        this.connection = connection;
        this.timeout = settings.writeTimeout;
        this.rate = settings.writeRate == null ? null : settings.writeRate.join(connection);
    }

    // ---- For any thread.

    /** Queues a part of a {@code byte[]} or a {@code ByteBuffer}. */
    boolean write(Object source, int offset, int length) {
        boolean onLoop = connection.base().isLoopThread();
        if (onLoop && length > 0 && acceptsWrites() && staysBelowHighMark(length) && canStage(length)) {
            stage(source, offset, length);
            connection.driver.wake();
            return true;
        }
        synchronized (this) {
            if (!acceptsWrites()) {
                return false;
            }
            if (length == 0) {
                return true;
            }
            Settings settings = connection.settings;
            long total = queued() + length;
            if (total > settings.maxQueuedOutput
                    && total - Math.max(length, largestWrite()) > settings.maxQueuedOutput) {
                connection.fail(new IOException("Queued output passed the maxQueuedOutput of "
                        + settings.maxQueuedOutput + " bytes: write only while isWritable(), or raise the limit"));
                return false;
            }
            if (onLoop && canStage(length)) {
                stage(source, offset, length);
            } else {
                appendToBacklog(source, offset, length, onLoop);
            }
            if (total >= settings.effectiveHighMark()) {
                full = true;
            }
        }
        connection.wake();
        return true;
    }

    private void appendToBacklog(Object source, int offset, int length, boolean onLoop) {
        try {
            backlog().append(source, offset, length, onLoop ? connection.loop.buffers : null);
        } catch (RuntimeException | Error failure) {
            // A part may be queued, and nothing must follow it.
            connection.fail(failure);
            throw failure;
        }
    }

    /** It counts the stage only. The mark is never above the limit on queued output. */
    private boolean staysBelowHighMark(int length) {
        return (long) staged + length < connection.settings.effectiveHighMark();
    }

    private boolean canStage(int length) {
        Buffers buffers = connection.loop.buffers;
        return backlog == null
                && !blocked
                && holdAt == NO_HOLD
                && connection.driver.isOpen()
                && length <= buffers.stageRoom()
                && (staged == 0 || stageStart + staged == buffers.stageEnd());
    }

    private void stage(Object source, int offset, int length) {
        Buffers buffers = connection.loop.buffers;
        try {
            Backlog.copy(source, offset, buffers.stage(), buffers.stageEnd(), length);
        } catch (RuntimeException | Error failure) {
            // Nothing must follow the gap.
            connection.fail(failure);
            throw failure;
        }
        if (staged == 0) {
            stageStart = buffers.stageEnd();
        }
        buffers.extendStage(length, staged == 0);
        staged += length;
        largestStaged = Math.max(largestStaged, length);
    }

    private Backlog backlog() {
        if (backlog == null) {
            backlog = new Backlog();
        }
        return backlog;
    }

    private long largestWrite() {
        return Math.max(largestStaged, backlog == null ? 0 : backlog.largestWrite());
    }

    /** Refuses further writes. The end of the stream follows what is queued. */
    synchronized void end() {
        ending = true;
    }

    /** Lets what is queued go out, and keeps later writes and the end until {@link #releaseHeldWrites}. */
    synchronized void holdLaterWrites() {
        holdAt = sent + (backlog == null ? 0 : backlog.size());
    }

    synchronized void releaseHeldWrites() {
        holdAt = NO_HOLD;
    }

    /** Whether all that was queued before {@link #holdLaterWrites} has gone out. */
    synchronized boolean hasReachedHold() {
        return staged == 0 && sent == holdAt;
    }

    boolean acceptsWrites() {
        return !ending && connection.failure() == null;
    }

    /** Whether the queue has reached the high mark, and not yet fallen to the low one. */
    boolean isFull() {
        return full;
    }

    synchronized long queued() {
        return staged + (backlog == null ? 0 : backlog.size());
    }

    synchronized long sent() {
        return sent;
    }

    synchronized void changeTimeout(Duration duration) {
        newTimeout = duration;
    }

    // ---- For the loop's thread.

    boolean isBlocked() {
        return blocked;
    }

    /** Whether everything has gone out, the end included. */
    boolean hasEnded() {
        return ended;
    }

    /** Sends what it can, and returns whether that made the connection writable again. */
    synchronized boolean send(Transport transport, boolean ready) throws IOException {
        takeNewTimeout();
        // Linux calls a socket writable only when much of its buffer is free, so the deadline tries a write too.
        boolean late = deadline != null && deadline.hasPassed();
        if (!ended && (!blocked || ready || late)) {
            blocked = !sendQueue(transport, rate) || !transport.flush();
            if (ending && !blocked && backlog == null && holdAt == NO_HOLD) {
                ended = sendEnd(transport);
                blocked = !ended;
            }
        }
        if (rate != null && (blocked || backlog == null || sent == holdAt)) {
            rate.giveBack();
        }
        updateDeadline(transport);
        if (full && queued() <= connection.settings.effectiveLowMark()) {
            full = false;
            return true;
        }
        return false;
    }

    /** Sends as much of a buffer as can go without being queued, and returns the count. */
    synchronized int sendDirectly(Transport transport, ByteBuffer bytes) throws IOException {
        if (blocked || rate != null || queued() > 0 || holdAt != NO_HOLD || !acceptsWrites() || !bytes.isDirect()) {
            return 0;
        }
        int count = transport.write(bytes);
        sent += count;
        blocked = bytes.hasRemaining();
        return count;
    }

    /** Sends what the socket takes now, whatever the rate limit, and returns whether that was all. */
    synchronized boolean sendLast(Transport transport) throws IOException {
        boolean endWanted = ending;
        ending = true;
        boolean room = true;
        while ((staged > 0 || (backlog != null && sent < holdAt)) && room) {
            long before = sent;
            room = sendQueue(transport, null) || sent > before;
        }
        return ended || (queued() == 0 && transport.flush() && (!endWanted || sendEnd(transport)));
    }

    /** Another thread may have aborted and then closed during this turn, and a cut stream must not look complete. */
    private boolean sendEnd(Transport transport) throws IOException {
        return connection.failure() == null && transport.shutdownOutput();
    }

    /** Returns false if what is left waits for the socket, and true if nothing is left or it waits for tokens or TLS. */
    private boolean sendQueue(Transport transport, TokenBucket.@Nullable Member limit) throws IOException {
        Buffers buffers = connection.loop.buffers;
        if (staged > 0) {
            int allowed = limit == null ? staged : limit.allowance(staged);
            int count = allowed == 0
                    ? 0
                    : transmit(transport, buffers.stage().position(stageStart).limit(stageStart + allowed), limit);
            if (count < staged) {
                ByteBuffer rest = buffers.stage().position(stageStart + count).limit(stageStart + staged);
                backlog().prepend(rest, Math.min(largestStaged, rest.remaining()));
            }
            if (holdAt != NO_HOLD) {
                long withStage = holdAt + staged;
                holdAt = withStage;
            }
            leaveStage();
            if (count < allowed) {
                return false;
            }
        }
        for (int writes = 0; backlog != null && sent < holdAt; writes++) {
            if (writes == WRITES_PER_TURN) {
                return false;
            }
            int wanted = (int) Math.min(Math.min(backlog.size(), holdAt - sent), Buffers.GATHER_SIZE);
            int allowed = limit == null ? wanted : limit.allowance(wanted);
            if (allowed == 0) {
                return true;
            }
            int count = transmit(transport, backlog.peek(buffers.forGathering(allowed)), limit);
            backlog.remove(count, buffers);
            if (backlog.size() == 0) {
                backlog = null;
            }
            if (count < allowed) {
                return false;
            }
        }
        return true;
    }

    private int transmit(Transport transport, ByteBuffer bytes, TokenBucket.@Nullable Member limit) throws IOException {
        int count = transport.write(bytes);
        sent += count;
        if (limit != null) {
            limit.spend(count);
        }
        return count;
    }

    private void leaveStage() {
        if (staged > 0) {
            staged = 0;
            largestStaged = 0;
            connection.loop.buffers.leaveStage();
        }
    }

    private void takeNewTimeout() {
        Duration changed = newTimeout;
        if (changed != null) {
            newTimeout = null;
            timeout = changed;
            dropDeadline();
        }
    }

    private void updateDeadline(Transport transport) throws SocketTimeoutException {
        long written = transport.channelBytesWritten();
        boolean progress = written != progressSeen;
        progressSeen = written;
        if (deadline == null && blocked) {
            deadline = connection.driver.newDeadline(timeout);
        }
        if (deadline != null) {
            if (blocked && !progress && deadline.hasPassed()) {
                throw Deadline.failure("The peer accepted no byte", "writeTimeout", timeout);
            }
            deadline.update(blocked, progress);
        }
    }

    private void dropDeadline() {
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
    }

    synchronized void release() {
        ending = true;
        backlog = null;
        leaveStage();
        dropDeadline();
        if (rate != null) {
            rate.leave();
        }
    }
}
