package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.END_OUTPUT;
import static io.tickloop.net.Requests.EXPIRE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_INPUT;
import static io.tickloop.net.Requests.NEW_WRITE_TIMEOUT;
import static io.tickloop.net.Requests.NO_MORE_WRITES;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.Entry;
import io.tickloop.net.buffer.FileRange;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.time.StallTimer;
import io.tickloop.net.time.TokenBucket;
import io.tickloop.net.transport.KernelDrain;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Moves a connection's output from its {@link Outbox} to the socket, and then ends the stream. It is the loop's. */
final class Sender {
    enum State {
        /** The socket has taken all that it was given. */
        OPEN,
        /** It waits for the socket to have room. */
        BLOCKED,
        /** All bytes are in the kernel, and it waits until that has delivered them. */
        DRAINING,
        /** It waits for room for the end of the stream, which in TLS is a message. */
        ENDING,
        /** The end has been sent. */
        ENDED,
        /** Nothing more goes out, and the stream must not look complete. */
        CUT
    }

    /** With the size of a piece, this bounds one connection's turn. */
    private static final int PIECES_PER_TURN = 8;

    /** A file goes to a plain socket without a copy, so one call may fill the largest send buffer that Linux picks. */
    private static final int FILE_BYTES_PER_TURN = 4 << 20;

    /** Ends the last try, which a peer that reads fast could otherwise keep going. It is more than such a buffer. */
    private static final int LAST_BYTES = 5 << 20;

    private final Requests requests;
    private final Outbox outbox;
    private final TokenBucket.@Nullable Member rate;

    /** Any thread may set it, and then asks for {@link Requests#NEW_WRITE_TIMEOUT}. */
    private volatile Duration timeout;

    /** Any thread may read it. */
    private volatile long sent;

    private State state = State.OPEN;

    /** Null while the socket keeps up. */
    private @Nullable StallTimer stall;

    /** Null unless the kernel may still hold bytes that we have waited for. */
    private @Nullable KernelDrain drain;

    Sender(Requests requests, Outbox outbox, Settings settings) {
        this.requests = requests;
        this.outbox = outbox;
        this.timeout = settings.writeTimeout;
        this.rate = settings.writeRate == null ? null : settings.writeRate.join(requests.base(), requests::wake);
    }

    void changeTimeout(Duration duration) {
        timeout = duration;
        requests.make(NEW_WRITE_TIMEOUT);
    }

    long sent() {
        return sent;
    }

    Duration timeLeft() {
        StallTimer timer = stall;
        return timer == null ? Deadline.NEVER : timer.timeLeft();
    }

    State state() {
        return state;
    }

    /** Whether the end was sent although the kernel was not seen to deliver what came before it. */
    boolean hasEndedUndelivered() {
        return state == State.ENDED && drain != null;
    }

    boolean waitsForSocket() {
        return state == State.BLOCKED || state == State.ENDING || (drain != null && drain.waitsForSocket());
    }

    /** A number that changes whenever the peer is seen to take bytes. */
    long progress(Transport transport) {
        return transport.channelBytesWritten() + drainSteps();
    }

    int drainSteps() {
        return drain == null ? 0 : drain.steps();
    }

    /**
     * Does what can be done now.
     *
     * @param ready whether the socket has been reported writable
     * @param insist whether to try a write even if it has not
     */
    void send(Transport transport, boolean ready, boolean insist, boolean peerHasEnded) {
        if (requests.has(NEW_WRITE_TIMEOUT)) {
            requests.note(0, NEW_WRITE_TIMEOUT);
            stopStallTimer();
        }
        try {
            // Linux calls a socket writable only when a third of its buffer is free, so the timer tries writes too.
            boolean tryAnyway = insist || (stall != null && stall.isDue());
            if (state == State.OPEN || (state == State.BLOCKED && (ready || tryAnyway))) {
                state = sendQueue(transport, rate) && transport.flush() ? State.OPEN : State.BLOCKED;
                if (state == State.OPEN && requests.has(NO_MORE_WRITES) && outbox.isEmpty()) {
                    drain = needsDrain(peerHasEnded) ? KernelDrain.start(transport, requests) : null;
                    state = drain == null ? State.ENDING : State.DRAINING;
                }
            } else if (state == State.DRAINING && drain != null) {
                if (!needsDrain(peerHasEnded) || drain.advance(ready, !requests.has(END_OUTPUT))) {
                    drain.stop();
                    drain = null;
                    state = State.ENDING;
                }
            }
            if (state == State.ENDING) {
                end(transport);
            }
            outbox.queueRecent(0);
            checkStall(transport);
        } catch (IOException failure) {
            fail(transport, failure);
        }
        if (rate != null) {
            rate.giveBack();
        }
    }

    /** Only a reset destroys what the kernel holds. A peer that has ended sends nothing that could provoke one. */
    private boolean needsDrain(boolean peerHasEnded) {
        return !peerHasEnded || !requests.has(END_OUTPUT);
    }

    private void end(Transport transport) throws IOException {
        // The budget may have emptied the queue from another thread, but only after it asked for the abort.
        if (!requests.has(END_OUTPUT) || requests.has(ABORT)) {
            state = State.CUT;
        } else if (transport.shutdownOutput()) {
            state = State.ENDED;
        }
    }

    private void checkStall(Transport transport) throws IOException {
        if (state != State.BLOCKED && state != State.DRAINING && state != State.ENDING) {
            stopStallTimer();
            return;
        }
        if (stall == null) {
            stall = new StallTimer(requests.base(), timeout, requests);
        }
        if (!stall.hasStalled(progress(transport))) {
            return;
        }
        if (state == State.DRAINING && drain != null && !requests.has(CLOSE | FAIL)) {
            // After shutdownOutput() we go on reading, so nothing is at risk yet, and the peer may be slow unseen.
            drain.stop();
            stopStallTimer();
            state = State.ENDING;
            requests.wake();
        } else {
            requests.failNamed(EXPIRE, Deadline.failure("The peer accepted no byte", "writeTimeout", stall.timeout()));
        }
    }

    /** Sends a pipe's input from where it lies, if nothing is queued before it, and returns how much went. */
    int sendDirectly(Transport transport, ByteBuffer bytes) {
        if (state != State.OPEN || rate != null || !outbox.isEmpty() || !outbox.acceptsWrites() || !bytes.isDirect()) {
            return 0;
        }
        requests.wake();
        try {
            int count = spend(transport.write(bytes), null);
            state = bytes.hasRemaining() ? State.BLOCKED : State.OPEN;
            return count;
        } catch (IOException failure) {
            fail(transport, failure);
            return 0;
        }
    }

    /** Sends what the socket takes now, whatever the rate limit. If that is all of a complete stream, it has ended. */
    void sendLast(Transport transport, boolean complete) throws IOException {
        if (state == State.ENDED || state == State.CUT) {
            return;
        }
        requests.note(NO_MORE_WRITES, 0);
        if (drain != null) {
            drain.stop();
        }
        long before = -1;
        for (long start = sent; sent != before && sent - start < LAST_BYTES; ) {
            before = sent;
            sendQueue(transport, null);
        }
        boolean allInKernel = outbox.isEmpty() && !requests.has(ABORT) && (state == State.ENDING || transport.flush());
        state = allInKernel && complete ? State.ENDED : State.CUT;
        if (allInKernel && requests.has(END_OUTPUT)) {
            // If close_notify does not fit, the peer gets all the data, and can tell that the end is missing.
            transport.shutdownOutput();
        }
    }

    /** Returns false if what is left waits for the socket, and true if nothing is left or it waits for something else. */
    private boolean sendQueue(Transport transport, TokenBucket.@Nullable Member limit) throws IOException {
        if (outbox.recentSize() > 0) {
            int allowed = allowance(outbox.recentSize(), limit);
            int count = allowed == 0 ? 0 : spend(transport.write(outbox.recentBytes(0, allowed)), limit);
            outbox.queueRecent(count);
            if (count < allowed) {
                return false;
            }
        }
        int pieces = 0;
        for (Entry first = outbox.firstIfReady(); first != null; first = outbox.firstIfReady()) {
            if (pieces >= PIECES_PER_TURN) {
                return false;
            }
            // A file has the whole turn in one call.
            boolean file = first instanceof FileRange;
            pieces += file ? PIECES_PER_TURN : 1;
            int wanted = (int)
                    (file ? Math.min(first.size(), FILE_BYTES_PER_TURN) : Math.min(outbox.size(), Buffers.GATHER_SIZE));
            int allowed = allowance(wanted, limit);
            if (allowed == 0 && wanted > 0) {
                return true;
            }
            if (!sendPiece(transport, first, allowed, limit)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether the socket took all that it was given. */
    private boolean sendPiece(Transport transport, Entry first, int most, TokenBucket.@Nullable Member limit)
            throws IOException {
        int offered = most;
        int count;
        if (first instanceof FileRange range) {
            count = transfer(transport, range, most);
        } else {
            ByteBuffer piece = outbox.copyTo(requests.buffers().forGathering(most));
            offered = piece.remaining();
            count = transport.write(piece);
        }
        outbox.remove(spend(count, limit), stall == null ? 0 : stall.readingNanos());
        return count == offered;
    }

    /** A fault of the file is our own and aborts, whereas one of the socket lets the input be delivered first. */
    private int transfer(Transport transport, FileRange range, int most) throws IOException {
        try {
            return transport.transfer(range, most);
        } catch (IOException failure) {
            if (range.isFaulty()) {
                requests.failNamed(ABORT, failure);
            }
            throw failure;
        }
    }

    private static int allowance(int wanted, TokenBucket.@Nullable Member limit) {
        return limit == null || wanted == 0 ? wanted : limit.allowance(wanted);
    }

    private int spend(int count, TokenBucket.@Nullable Member limit) {
        long total = sent + count;
        sent = total;
        if (limit != null) {
            limit.spend(count);
        }
        return count;
    }

    /** Ends the socket's stream behind a TLS alert, which has told the peer that the stream was cut. */
    void endAfterAlert(Transport socket) throws IOException {
        if (state != State.ENDED) {
            state = State.ENDED;
            socket.shutdownOutput();
        }
    }

    private void fail(Transport transport, IOException failure) {
        requests.failNamed(FAIL_AFTER_INPUT, failure);
        if (failure instanceof SSLException && transport.canWrite()) {
            // Only TLS takes no more. What it has taken can still be delivered, before the reset.
            outbox.discard();
            outbox.dropRecent();
            requests.note(0, END_OUTPUT);
        } else {
            abandon();
        }
    }

    /** Drops all output, since it can no longer be sent. An end that was sent before stays sent. */
    void abandon() {
        outbox.discard();
        outbox.dropRecent();
        state = state == State.ENDED ? State.ENDED : State.CUT;
        stopStallTimer();
        stopDrain();
        if (rate != null) {
            rate.leave();
        }
    }

    private void stopStallTimer() {
        if (stall != null) {
            stall.cancel();
            stall = null;
        }
    }

    private void stopDrain() {
        if (drain != null) {
            drain.cancel();
            drain = null;
        }
    }
}
