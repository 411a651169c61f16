package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.END_OUTPUT;
import static io.tickloop.net.Requests.EXPIRE;
import static io.tickloop.net.Requests.FAIL_AFTER_INPUT;
import static io.tickloop.net.Requests.NEW_WRITE_TIMEOUT;
import static io.tickloop.net.Requests.NO_MORE_WRITES;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.Entry;
import io.tickloop.net.buffer.FileRange;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.time.TokenBucket;
import io.tickloop.net.transport.Gauge.Reading;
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
        /** It waits for the socket to have room, for bytes or for the end of the stream, which in TLS is a message. */
        BLOCKED,

        /** All bytes are in the kernel, and so is the end. */
        ENDED,

        /** All bytes are in the kernel, but the stream must not look complete. */
        CUT,

        /** Nothing more can go out. */
        BROKEN
    }

    /** With the size of a piece, this bounds one connection's turn. */
    private static final int PIECES_PER_TURN = 8;

    /** A file goes to a plain socket without a copy, so one call may fill the largest send buffer that Linux picks. */
    private static final int FILE_BYTES_PER_TURN = 4 << 20;

    /** Ends the last try, which a peer that reads fast could otherwise keep going. It is more than such a buffer. */
    private static final int LAST_BYTES = 5 << 20;

    /** A peer that is silent for this part of the timeout is looked for in the kernel, in case it has vanished. */
    private static final int SILENCE = 4;

    /** That look is not urgent, and may wait so long for others. */
    private static final Duration LONGEST_PATIENCE = Duration.ofSeconds(4);

    private final Driver driver;
    private final TokenBucket.@Nullable Member rate;

    /** Any thread may set it, and then asks for {@link Requests#NEW_WRITE_TIMEOUT}. */
    private volatile Duration timeout;

    /** Any thread may read it. */
    private volatile long sent;

    /** A pipe's other end may read it, from another loop, and then may get an old value. */
    private State state = State.OPEN;

    /** Null while the socket keeps up, and the peer is not in doubt. */
    private @Nullable StallTimer stall;

    /** Whether the peer has been silent, and has not been seen to answer the kernel since. */
    private boolean peerInDoubt;

    /**
     * Whether it writes until the socket is full, even if the budget is tight. Where the kernel does not tell what it
     * holds, only a full socket shows whether its peer takes bytes.
     */
    private boolean fillsSocket;

    /** The bytes written when the stall timer last heard of them or, without one, when none were left to watch. */
    private int writtenSeen;

    Sender(Driver driver) {
        this.driver = driver;
        this.timeout = driver.settings.writeTimeout;
        this.rate = driver.settings.writeRate == null
                ? null
                : driver.settings.writeRate.join(driver.requests.base(), driver.requests::wake);
    }

    void changeTimeout(Duration duration) {
        timeout = duration;
        driver.requests.make(NEW_WRITE_TIMEOUT);
    }

    Duration timeout() {
        return timeout;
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

    boolean isFinished() {
        return state != State.OPEN && state != State.BLOCKED;
    }

    /** How often a socket that is full has been seen to deliver bytes. */
    int falls() {
        return stall == null ? 0 : stall.falls();
    }

    /**
     * Does what can be done now.
     *
     * @param ready whether the socket has been reported writable
     * @param insist whether to try a write even if it has not
     */
    void send(Transport transport, boolean ready, boolean insist) {
        if (driver.requests.has(NEW_WRITE_TIMEOUT)) {
            driver.requests.note(0, NEW_WRITE_TIMEOUT);
            stopStallTimer();
            driver.link.stopTimingSilence();
        }
        try {
            // Linux calls a socket writable only when a third of its buffer is free, so the timer tries writes too.
            boolean tryAnyway = insist || fillsSocket || (stall != null && stall.wantsWrite());
            boolean waited = waitsForReading();
            if ((state == State.OPEN && !waited) || (state == State.BLOCKED && (ready || tryAnyway))) {
                state = sendQueue(transport, rate) && transport.flush() ? State.OPEN : State.BLOCKED;
                fillsSocket &= state == State.OPEN;
                if (state == State.OPEN && driver.requests.has(NO_MORE_WRITES) && driver.outbox.isEmpty()) {
                    end(transport);
                } else if (state == State.OPEN && !ready && !fillsSocket && driver.outbox.mustWaitForSocket()) {
                    // A socket that reports room has a good deal of it, so the next write leaves nothing to queue.
                    state = State.BLOCKED;
                }
            }
            driver.outbox.queueRecent(0);
            watchPeer((int) transport.channelBytesWritten());
            if (waited && !waitsForReading()) {
                driver.requests.wake();
            }
        } catch (IOException failure) {
            fail(transport, failure);
        }
        if (rate != null) {
            rate.giveBack();
        }
    }

    /**
     * A write during a reading can hide a slow peer's progress. So once one has shown the peer as lost, new bytes wait
     * while the next is under way.
     */
    private boolean waitsForReading() {
        return state == State.OPEN && stall != null && stall.isLookingAgain();
    }

    private void end(Transport transport) throws IOException {
        // The budget may have emptied the queue from another thread, but only after it asked for the abort.
        if (!driver.requests.has(END_OUTPUT) || driver.requests.has(ABORT)) {
            state = State.CUT;
        } else {
            state = transport.shutdownOutput() ? State.ENDED : State.BLOCKED;
        }
    }

    /**
     * Keeps the write timeout. It runs while the socket is full, and while the kernel repeats bytes that the peer does
     * not answer. Bytes that wait in the kernel for a live peer have no deadline until the connection closes.
     */
    private void watchPeer(int written) {
        if (stall == null && state == State.BLOCKED) {
            stall = new StallTimer(driver.requests, driver.link, timeout, Deadline.NEVER);
            writtenSeen = written;
        }
        if (stall != null) {
            keepStallTimer(stall, written);
        }
        if (stall == null && written != writtenSeen && driver.link.isTcp() && !timeout.equals(Deadline.NEVER)) {
            driver.link.timeSilence(timeout.toNanos() / SILENCE + 1);
        }
    }

    private void keepStallTimer(StallTimer timer, int written) {
        if (written != writtenSeen && !peerInDoubt && state == State.BLOCKED) {
            timer.noteWrite();
        }
        writtenSeen = written;
        Reading reading = state == State.BLOCKED || peerInDoubt ? timer.look() : null;
        if (reading != null) {
            peerInDoubt = reading.peerIsLost();
            if (reading.held() <= 0 && state == State.BLOCKED && driver.outbox.mustWaitForSocket()) {
                fillsSocket = true;
                driver.requests.wake();
            }
        }
        if (state != State.BLOCKED && !peerInDoubt) {
            stopStallTimer();
            if (reading != null && reading.held() <= 0) {
                writtenSeen = (int) reading.written();
            }
        } else if (timer.hasStalled()) {
            driver.requests.failNamed(
                    EXPIRE, Deadline.failure("The peer accepted no byte", "writeTimeout", timer.timeout()));
        }
    }

    /** Some time has passed since bytes were written that the peer may not have. */
    void checkOnPeer() {
        if (driver.link.hasBeenSilent() && stall == null && state != State.BROKEN) {
            stall = new StallTimer(driver.requests, driver.link, timeout, Deadline.NEVER)
                    .lookingAtOnce(Deadline.shorter(timeout.dividedBy(SILENCE * SILENCE), LONGEST_PATIENCE));
            peerInDoubt = true;
        }
    }

    /** Sends a pipe's input from where it lies, if nothing is queued before it, and returns how much went. */
    int sendDirectly(Transport transport, ByteBuffer bytes) {
        if (state != State.OPEN
                || waitsForReading()
                || rate != null
                || !driver.outbox.isEmpty()
                || !driver.outbox.acceptsWrites()
                || !bytes.isDirect()) {
            return 0;
        }
        driver.requests.wake();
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
        if (isFinished()) {
            return;
        }
        driver.requests.note(NO_MORE_WRITES, 0);
        long before = -1;
        for (long start = sent; sent != before && sent - start < LAST_BYTES; ) {
            before = sent;
            sendQueue(transport, null);
        }
        boolean allInKernel = driver.outbox.isEmpty()
                && !driver.requests.has(ABORT)
                && (transport.flush() || !transport.holdsOutput());
        state = allInKernel && complete ? State.ENDED : State.CUT;
        if (allInKernel && driver.requests.has(END_OUTPUT)) {
            // If close_notify does not fit, the peer gets all the data, and can tell that the end is missing.
            transport.shutdownOutput();
        }
    }

    /**
     * Returns false if what is left waits for the socket, and true if nothing is left or it waits for something else.
     */
    private boolean sendQueue(Transport transport, TokenBucket.@Nullable Member limit) throws IOException {
        if (driver.outbox.recent.size() > 0) {
            int allowed = allowance(driver.outbox.recent.size(), limit);
            int count = allowed == 0 ? 0 : spend(transport.write(driver.outbox.recent.bytes(0, allowed)), limit);
            driver.outbox.queueRecent(count);
            if (count < allowed) {
                return false;
            }
        }
        int pieces = 0;
        for (Entry first = driver.outbox.firstIfReady(); first != null; first = driver.outbox.firstIfReady()) {
            if (pieces >= PIECES_PER_TURN) {
                return false;
            }
            // A file has the whole turn in one call.
            boolean file = first instanceof FileRange;
            pieces += file ? PIECES_PER_TURN : 1;
            int wanted = (int)
                    (file
                            ? Math.min(first.size(), FILE_BYTES_PER_TURN)
                            : Math.min(driver.outbox.size(), Buffers.GATHER_SIZE));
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
            ByteBuffer piece = driver.outbox.copyTo(driver.requests.buffers().forGathering(most));
            offered = piece.remaining();
            count = transport.write(piece);
        }
        driver.outbox.remove(spend(count, limit), stall == null ? 0 : stall.readingNanos());
        return count == offered;
    }

    /** A fault of the file is our own and aborts, whereas one of the socket lets the input be delivered first. */
    private int transfer(Transport transport, FileRange range, int most) throws IOException {
        try {
            return transport.transfer(range, most);
        } catch (IOException failure) {
            if (range.isFaulty()) {
                driver.requests.failNamed(ABORT, failure);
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
        driver.requests.failNamed(FAIL_AFTER_INPUT, failure);
        if (failure instanceof SSLException && transport.canWrite()) {
            // Only TLS takes no more. What it has taken can still be delivered, before the reset.
            driver.outbox.discard();
            driver.outbox.recent.drop();
            driver.requests.note(0, END_OUTPUT);
        } else {
            abandon();
        }
    }

    /** Drops all output, since it can no longer be sent. An end that was sent before stays sent. */
    void abandon() {
        driver.outbox.discard();
        driver.outbox.recent.drop();
        state = state == State.ENDED ? State.ENDED : State.BROKEN;
        stopStallTimer();
        if (rate != null) {
            rate.leave();
        }
    }

    private void stopStallTimer() {
        if (stall != null) {
            stall.cancel();
            stall = null;
            peerInDoubt = false;
            writtenSeen = 0;
        }
    }
}
