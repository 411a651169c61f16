package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.time.TokenBucket;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of a connection: it reads, and gives the bytes to the handler or the pipe's destination.
 *
 * <p>Any thread may set the volatile fields through the first group of methods, and then wakes the connection. All else
 * is for the loop's thread.
 */
final class Receiver {
    static final byte[] NO_BYTES = {};

    final Input input = new Input();
    private final SocketConnection connection;
    private final TokenBucket.@Nullable Member rate;
    private final boolean holdsBack;

    private volatile boolean paused;

    /** Whether buffered bytes are due to be offered without new traffic. It is cleared just before they are. */
    private volatile boolean offerDue;

    private volatile @Nullable Duration newTimeout;

    /** Only the loop's thread writes it. */
    private volatile long received;

    private Duration timeout = Deadline.NEVER;
    private @Nullable Deadline deadline;
    private byte[] setAside = NO_BYTES;
    private long progressSeen;
    private boolean inOnData;
    private boolean resumedInOnData;
    private boolean offeredInVain;
    private boolean peerEnded;
    private boolean endDelivered;
    private boolean endPiped;

    Receiver(SocketConnection connection, Settings settings, boolean accepted) {
        this.connection = connection;
        this.rate = settings.readRate == null ? null : settings.readRate.join(connection);
        this.holdsBack = accepted && settings.holdBack;
        this.newTimeout = settings.readTimeout;
    }

    // ---- For any thread.

    void pause() {
        paused = true;
    }

    void resume() {
        if (!paused) {
            return;
        }
        if (connection.base().isLoopThread() && inOnData) {
            resumedInOnData = true;
        } else {
            offerDue = true;
        }
        paused = false;
    }

    void offerAgain() {
        offerDue = true;
    }

    synchronized void changeTimeout(Duration duration) {
        newTimeout = duration;
    }

    long received() {
        return received;
    }

    // ---- For the loop's thread.

    void outputDrained() {
        if (holdsBack) {
            offerDue = true;
        }
    }

    /** Takes unread input away from the handler, for the handshake of an upgrade. Nothing is read until that begins. */
    void setInputAside() {
        if (input.available() > 0) {
            setAside = input.readBytes(input.available());
        }
    }

    /** Returns the bytes that belong to the handshake of an upgrade. */
    byte[] takeInputForHandshake() {
        setInputAside();
        input.clear();
        byte[] taken = setAside;
        setAside = NO_BYTES;
        return taken;
    }

    /** Whether the peer's end has come, and nobody still needs to be told. */
    boolean hasEnded() {
        return peerEnded
                && (connection.isClosing() || (connection.pipes.destination() == null ? endDelivered : endPiped));
    }

    /** Whether input may be delivered now. */
    private boolean isFlowing() {
        if (paused || connection.isClosing() || connection.failure() != null || connection.upgrade() != null) {
            return false;
        }
        SocketConnection destination = connection.pipes.destination();
        return destination != null ? !destination.sender.isFull() : !(holdsBack && connection.sender.isFull());
    }

    /** A connection that is closing still needs the handshake of its upgrade. */
    private boolean isDiscarding() {
        return connection.isClosing() && connection.upgrade() == null;
    }

    /** Reads once for each readiness, so that a busy connection cannot starve others, and no read is in vain. */
    void receive(Transport transport, boolean ready) throws IOException {
        takeNewTimeout();
        if (isDiscarding()) {
            input.clear();
            if (ready || transport.holdsInput()) {
                discard(transport);
            }
            return;
        }
        if (offerDue && isFlowing()) {
            offerDue = false;
            offerBuffered(transport);
        }
        // The deadline tries a read too, so that a pause of the JVM does not time out a live connection.
        if (!peerEnded && !offerDue && (ready || isLate() || transport.holdsInput()) && isFlowing()) {
            read(transport);
        }
        if (peerEnded && !offerDue && isFlowing()) {
            deliverEnd();
        }
    }

    /**
     * A handler that pauses in each {@code onData}, while it waits for the rest of a message, would be offered the same
     * bytes for ever. So once an offer was in vain, the next one comes with whatever the socket has.
     */
    private void offerBuffered(Transport transport) throws IOException {
        long receivedBefore = received;
        long consumedBefore = input.consumed();
        if (offeredInVain && !peerEnded && connection.pipes.destination() == null) {
            checkLimit();
            read(transport);
        }
        if (received == receivedBefore) {
            deliver();
        }
        offeredInVain = input.available() > 0 && input.consumed() == consumedBefore;
    }

    private void read(Transport transport) throws IOException {
        if (transport.isReadingStalled()) {
            return;
        }
        int allowed = rate == null ? readSize() : rate.allowance(Buffers.READ_SIZE);
        if (allowed == 0) {
            return;
        }
        ByteBuffer buffer = connection.loop.buffers.forReading(allowed);
        int count = transport.read(buffer);
        if (rate != null) {
            rate.spend(Math.max(count, 0));
            if (count < allowed) {
                rate.giveBack();
            }
        }
        if (count > 0) {
            count(count);
            input.append(buffer, Buffers.HEADROOM, Buffers.HEADROOM + count);
            deliver();
        } else if (count < 0) {
            peerEnded = true;
        } else if (deadline != null
                && deadline.hasPassed()
                && transport.channelBytesRead() == progressSeen
                && !transport.holdsInput()) {
            throw Deadline.failure("No byte was received", "readTimeout", timeout);
        }
    }

    /** A large read into an empty queue leaves no more there than a usual one just below the default high mark. */
    private int readSize() {
        SocketConnection destination = connection.pipes.destination();
        return destination != null && destination.sender.queued() == 0 ? Buffers.LARGE_READ_SIZE : Buffers.READ_SIZE;
    }

    /** Reads once and drops the bytes. Returns whether there may be more. */
    boolean discard(Transport transport) throws IOException {
        if (peerEnded) {
            return false;
        }
        long before = transport.channelBytesRead();
        int count;
        try {
            count = transport.read(connection.loop.buffers.forReading(Buffers.READ_SIZE));
        } catch (IOException failure) {
            if (!connection.sender.hasEnded()) {
                throw failure;
            }
            // Everything was sent, so it does not matter how the peer leaves.
            count = -1;
        }
        peerEnded = count < 0;
        count(Math.max(count, 0));
        return count > 0 || transport.channelBytesRead() != before || transport.holdsInput();
    }

    private void count(int bytes) {
        long total = received + bytes;
        received = total;
    }

    private void deliver() throws IOException {
        try {
            SocketConnection destination = connection.pipes.destination();
            if (input.available() > 0 && destination != null) {
                connection.pipes.forward(input, destination);
            } else if (input.available() > 0 && !endDelivered) {
                callOnData();
            }
        } finally {
            input.settle();
        }
        // A handler that was stopped has not had its chance at these bytes, and no more are read until it has.
        if (isFlowing() && !offerDue && !endDelivered) {
            checkLimit();
        }
    }

    private void checkLimit() throws IOException {
        int limit = connection.settings.maxUnreadInput;
        if (input.available() > limit) {
            throw new IOException("The handler left " + input.available() + " bytes unread, past the maxUnreadInput of "
                    + limit + ": consume them, pause reading, or raise the limit");
        }
    }

    private void callOnData() {
        long before = input.consumed();
        inOnData = true;
        resumedInOnData = false;
        connection.driver.call(ConnectionHandler::onData);
        inOnData = false;
        offeredInVain &= input.consumed() == before;
        // Offering the same bytes to a handler that pauses and resumes each time would spin.
        if (resumedInOnData && input.consumed() != before) {
            offerDue = true;
        }
    }

    private void deliverEnd() throws IOException {
        SocketConnection destination = connection.pipes.destination();
        if (destination != null && !endPiped) {
            deliver();
            endPiped = true;
            destination.shutdownOutput();
        } else if (destination == null && !endDelivered) {
            endDelivered = true;
            connection.driver.call(ConnectionHandler::onEnd);
            input.settle();
        }
    }

    /** Brings the timeout up to date, has remaining work done soon, and returns whether to wait for the socket. */
    boolean prepareToWait(Transport transport) {
        takeNewTimeout();
        boolean flowing = isFlowing();
        boolean readable = !peerEnded && !transport.isReadingStalled();
        boolean reading = flowing && readable && (rate == null || !rate.isWaiting());
        boolean discarding = readable && isDiscarding();
        if (rate != null && !reading) {
            rate.giveBack();
        }
        long read = transport.channelBytesRead();
        if (deadline != null) {
            deadline.update(reading, read != progressSeen);
        }
        progressSeen = read;
        if ((flowing && (offerDue || (peerEnded && !hasEnded())))
                || (reading && isLate())
                || ((reading || discarding) && transport.holdsInput())) {
            connection.wake();
        }
        return reading || discarding;
    }

    private boolean isLate() {
        return deadline != null && deadline.hasPassed();
    }

    private void takeNewTimeout() {
        if (newTimeout == null) {
            return;
        }
        Duration changed;
        synchronized (this) {
            changed = requireNonNull(newTimeout);
            newTimeout = null;
        }
        if (deadline != null) {
            deadline.cancel();
        }
        timeout = changed;
        deadline = changed.equals(Deadline.NEVER) ? null : connection.driver.newDeadline(changed);
    }

    void release() {
        setAside = NO_BYTES;
        if (deadline != null) {
            deadline.cancel();
        }
        if (rate != null) {
            rate.leave();
        }
    }
}
