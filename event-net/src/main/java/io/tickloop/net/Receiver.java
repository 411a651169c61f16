package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.EXPIRE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_INPUT;
import static io.tickloop.net.Requests.FAIL_AFTER_OUTPUT;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.NEW_READ_TIMEOUT;
import static io.tickloop.net.Requests.OFFER;
import static io.tickloop.net.Requests.PAUSE;
import static io.tickloop.net.Requests.PEER_ENDED;
import static io.tickloop.net.Requests.START_TLS;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.report.LimitPassed;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.time.TokenBucket;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads a connection's socket, and gives the bytes to the handler or the pipe's destination. It is the loop's. */
final class Receiver {
    enum State {
        READING,
        /** The peer's end has been read, and waits behind input that has not been delivered. */
        END_READ,
        /** That end has been passed on, or nobody needs it. */
        ENDED,
        /** Nothing more can be read, and the stream may be incomplete. */
        BROKEN
    }

    /** How the unread input has fared in {@code onData}. */
    private enum Offer {
        NONE,
        RUNNING,
        /** The handler has paused and resumed within the running call. */
        RESUMED,
        /** The last offer of old bytes has not made the handler consume any. */
        IN_VAIN
    }

    static final byte[] NO_BYTES = {};

    private static final int DISCARDING = CLOSE | FAIL_AFTER_OUTPUT;

    final Input input = new Input();
    private final Driver driver;
    private final Requests requests;
    private final TokenBucket.@Nullable Member rate;
    private final boolean holdsBack;

    /** Any thread may set it, and then asks for {@link Requests#NEW_READ_TIMEOUT}. */
    private volatile Duration timeout;

    /** Any thread may read it. */
    private volatile long received;

    private State state = State.READING;
    private Offer offer = Offer.NONE;
    /** Null while there is no read timeout. */
    private @Nullable SilenceTimer silence;

    /** Null unless the handler waits for the rest of a long message. */
    private @Nullable LongMessage longMessage;

    private byte[] setAside = NO_BYTES;

    /** Whether this turn has read the socket and found nothing. */
    private boolean foundNothing;

    Receiver(Driver driver) {
        Settings settings = driver.settings;
        this.driver = driver;
        this.requests = driver.requests;
        this.rate = settings.readRate == null ? null : settings.readRate.join(requests.base(), requests::wake);
        this.holdsBack = driver.isAccepted() && settings.holdBack;
        this.timeout = settings.readTimeout;
    }

    // ---- For any thread.

    void resume() {
        if (!requests.has(PAUSE)) {
            return;
        }
        boolean inOnData = requests.base().isLoopThread() && (offer == Offer.RUNNING || offer == Offer.RESUMED);
        requests.change(inOnData ? 0 : OFFER, PAUSE);
        if (inOnData) {
            offer = Offer.RESUMED;
        }
    }

    void changeTimeout(Duration duration) {
        timeout = duration;
        requests.make(NEW_READ_TIMEOUT);
    }

    long received() {
        return received;
    }

    // ---- For the loop's thread.

    Duration timeLeft() {
        return Deadline.timeLeft(silence);
    }

    State state() {
        return state;
    }

    /** The connection's pipes if its input goes to one, and null if it goes to the handler. */
    private @Nullable Pipes outgoingPipe() {
        Pipes pipes = driver.pipesIfAny();
        return pipes != null && pipes.hasDestination() ? pipes : null;
    }

    private boolean isPipedBothWays() {
        Pipes pipe = outgoingPipe();
        return pipe != null && pipe.hasSources();
    }

    /** Whether input may be delivered now. */
    boolean isFlowing() {
        if (requests.has(PAUSE | START_TLS | DISCARDING | FAIL_AT_ONCE)) {
            return false;
        }
        Pipes pipe = outgoingPipe();
        return pipe != null ? !pipe.isDestinationFull() : !(holdsBack && driver.outbox.isFull());
    }

    /** A connection that is closing still needs the handshake of its upgrade. */
    boolean isDiscarding() {
        return requests.has(DISCARDING) && !requests.has(START_TLS);
    }

    /**
     * Whether the handler has had its chance at every byte. While the output is full, it may be leaving some for later.
     */
    boolean hasOfferedAll() {
        return input.available() == 0
                || requests.has(START_TLS) // Those bytes are the handshake's.
                || (isFlowing() && !requests.has(OFFER) && !driver.outbox.isFull());
    }

    /**
     * Whether the timeout has passed, and only progress that the loop has not heard of can still save the connection.
     */
    boolean isLate() {
        return silence != null && silence.isLate();
    }

    /** Reads once for each readiness, so that a busy connection cannot starve others, and no read is in vain. */
    void receive(Transport transport, boolean ready) throws IOException {
        foundNothing = false;
        // After a failure the socket's last bytes are fetched without waiting, and the first empty read is their end.
        boolean failed = requests.has(FAIL_AFTER_INPUT);
        if (isDiscarding()) {
            input.clear();
            state = state == State.END_READ ? State.ENDED : state;
            if (state == State.READING && (ready || failed || transport.holdsInput())) {
                discard(transport);
            }
        } else {
            if (requests.has(OFFER) && isFlowing()) {
                requests.note(0, OFFER);
                offerBuffered(transport);
            }
            // The deadline tries a read too, so that a pause of the JVM does not time out a live connection.
            boolean worthReading = ready
                    || failed
                    || isLate()
                    || (longMessage != null && longMessage.isLate())
                    || transport.holdsInput();
            // A pause need not delay a failure if there is nothing left to deliver, and one read finds that out.
            boolean mayRead = isFlowing() ? !requests.has(OFFER) : failed && input.available() == 0;
            if (state == State.READING && worthReading && mayRead && !requests.has(START_TLS)) {
                read(transport);
            }
            // Before the check, since a pipe that another thread makes after that must get the input first.
            Pipes pipe = outgoingPipe();
            if (isEndDue()) {
                deliverEnd(pipe);
            }
        }
        if (failed && state == State.READING && (foundNothing || requests.has(START_TLS))) {
            state = State.BROKEN;
        }
    }

    /**
     * A handler that pauses in each {@code onData}, while it waits for the rest of a message, would be offered the same
     * bytes for ever. So once an offer was in vain, the next one comes with whatever the socket has.
     */
    private void offerBuffered(Transport transport) throws IOException {
        long receivedBefore = received;
        long consumedBefore = input.consumed();
        if (offer == Offer.IN_VAIN && state == State.READING && outgoingPipe() == null && isWithinLimit()) {
            read(transport);
        }
        if (received == receivedBefore) {
            deliver();
        }
        offer = input.available() > 0 && input.consumed() == consumedBefore ? Offer.IN_VAIN : Offer.NONE;
    }

    private void read(Transport transport) throws IOException {
        if (transport.isReadingStalled()) {
            return;
        }
        int size = readSize();
        int allowed = rate == null || size == 0 ? size : rate.allowance(Math.min(size, Buffers.READ_SIZE));
        if (allowed == 0) {
            return;
        }
        ByteBuffer buffer = requests.buffers().forReading(allowed);
        int count = fetch(transport, buffer);
        if (rate != null) {
            rate.spend(Math.max(count, 0));
            if (count < allowed) {
                rate.giveBack();
            }
        }
        if (count > 0) {
            input.append(buffer, Buffers.HEADROOM, Buffers.HEADROOM + count);
            deliver();
        } else if (count < 0) {
            // A failed write has taken the socket's error, so what looks like an end may have been a reset.
            state = requests.has(FAIL) ? State.BROKEN : State.END_READ;
        }
    }

    /** Returns zero if the connection has to wait for the budget. */
    private int readSize() {
        Pipes pipe = outgoingPipe();
        if (pipe != null) {
            return pipe.readSize();
        }
        if (!driver.settings.budget().isTight()) {
            return Buffers.READ_SIZE;
        }
        updateLongMessage();
        if (longMessage != null) {
            // What is read past the end of the message has no room set aside for it.
            return longMessage.place.askToRead() ? Buffers.SMALL_READ_SIZE : 0;
        }
        return Math.max(0, LongMessage.SHORT - input.available());
    }

    /** Keeps a place in the budget's line for as long as the handler wants more than it has, and consumes nothing. */
    private void updateLongMessage() {
        boolean wanted = input.available() >= LongMessage.SHORT
                && state == State.READING
                && isFlowing()
                && outgoingPipe() == null;
        if (longMessage != null && (!wanted || longMessage.isOver(input))) {
            endLongMessage();
            if (driver.settings.budget().isTight()) {
                input.trim();
            }
        }
        if (longMessage == null && wanted) {
            longMessage = new LongMessage(requests, driver.settings, input.consumed());
            driver.settings.budget().inputLine().join(longMessage.place);
        }
    }

    private void endLongMessage() {
        if (longMessage != null) {
            longMessage.end();
            longMessage = null;
        }
    }

    /**
     * Whether it has bytes to read, but must let older long messages finish first. Any thread may get a stale answer.
     */
    boolean waitsForBudget() {
        LongMessage message = longMessage;
        return message != null && message.place.isWaiting();
    }

    /** Reads once and drops the bytes. Returns whether there may be more. */
    boolean discard(Transport transport) throws IOException {
        int count = fetch(transport, requests.buffers().forReading(Buffers.READ_SIZE));
        state = count < 0 ? State.ENDED : state;
        return count >= 0 && !foundNothing;
    }

    private int fetch(Transport transport, ByteBuffer buffer) throws IOException {
        int before = transport.channelBytesRead();
        int count = transport.read(buffer);
        foundNothing = count == 0 && transport.channelBytesRead() == before && !transport.holdsInput();
        if (count > 0) {
            long total = received + count;
            received = total;
        }
        return count;
    }

    private void deliver() {
        Pipes pipe = outgoingPipe();
        try {
            if (!isFlowing()) {
                requests.note(OFFER, 0);
            } else if (input.available() > 0 && pipe != null) {
                pipe.forward(input);
            } else if (input.available() > 0 && state != State.ENDED) {
                callOnData();
            }
        } finally {
            input.settle();
        }
        // A handler that was stopped has not had its chance at these bytes, and no more are read until it has.
        if (input.available() > driver.settings.maxUnreadInput
                && isFlowing()
                && !requests.has(OFFER)
                && state != State.ENDED) {
            isWithinLimit();
        }
    }

    /** Fails the connection if it is not. */
    private boolean isWithinLimit() {
        if (input.available() > driver.settings.maxUnreadInput) {
            requests.failNamed(
                    ABORT,
                    new LimitPassed("The handler left " + input.available()
                            + " bytes unread, past the maxUnreadInput of " + driver.settings.maxUnreadInput
                            + ": consume them, pause reading, or raise the limit"));
        }
        return input.available() <= driver.settings.maxUnreadInput;
    }

    private void callOnData() {
        long before = input.consumed();
        Offer last = offer;
        offer = Offer.RUNNING;
        driver.call(ConnectionHandler::onData);
        boolean consumed = input.consumed() != before;
        // Offering the same bytes to a handler that pauses and resumes each time would spin.
        if (offer == Offer.RESUMED && consumed) {
            requests.note(OFFER, 0);
        }
        offer = consumed ? Offer.NONE : last;
    }

    /** A pipe that is made after {@code onEnd} gets the end too. */
    private boolean isEndDue() {
        Pipes pipe = outgoingPipe();
        return (state == State.END_READ || (state == State.ENDED && pipe != null && pipe.isFeeding()))
                && !requests.has(FAIL | OFFER)
                && isFlowing()
                && hasOfferedAll();
    }

    private void deliverEnd(@Nullable Pipes pipe) {
        state = State.ENDED;
        if (pipe != null) {
            pipe.endFeed();
        } else {
            driver.call(ConnectionHandler::onEnd);
            input.settle();
        }
        requests.note(PEER_ENDED, 0);
        driver.wakeSources();
    }

    /** Stops reading for good. What has been read can still be delivered. */
    void stop(State last) {
        state = state == State.READING ? last : state;
        // If the read was part of an offer, that offer has not been made.
        if (offer == Offer.IN_VAIN) {
            offer = Offer.NONE;
            requests.note(OFFER, 0);
        }
    }

    /** Whether it would read if the socket had bytes, and neither a rate limit nor the budget holds it up. */
    boolean isListening(Transport transport) {
        return state == State.READING
                && isFlowing()
                && !transport.isReadingStalled()
                && (rate == null || !rate.isWaiting())
                && !waitsForBudget();
    }

    /** Brings the timeouts up to date, has remaining work done soon, and returns whether to wait for the socket. */
    boolean prepareToWait(Transport transport) {
        updateLongMessage();
        boolean listening = isListening(transport);
        if (longMessage != null) {
            // A handler whose output is stuck may be leaving whole messages for later, and then the peer owes nothing.
            boolean replyIsStuck = driver.outbox.isFull() || driver.outbox.hasOpenStages();
            longMessage.holdToSpeed(listening, replyIsStuck, transport.channelBytesRead(), foundNothing);
        }
        boolean discarding = state == State.READING && isDiscarding() && !transport.isReadingStalled();
        if (rate != null && !listening) {
            rate.giveBack();
        }
        boolean timed = listening && !requests.has(FAIL) && !driver.outbox.hasOpenStages();
        keepTimeout(timed, transport);
        if ((requests.has(OFFER) && isFlowing())
                || isEndDue()
                || (timed && silence != null && silence.isLate() && !silence.isAsking())
                || ((listening || discarding) && (transport.holdsInput() || requests.has(FAIL_AFTER_INPUT)))) {
            requests.wake();
        }
        return listening || discarding;
    }

    private void keepTimeout(boolean run, Transport transport) {
        if (requests.has(NEW_READ_TIMEOUT)) {
            requests.note(0, NEW_READ_TIMEOUT);
            cancelTimeout();
        }
        if (silence == null) {
            if (timeout.equals(Deadline.NEVER)) {
                return;
            }
            silence = new SilenceTimer(requests, timeout);
        }
        boolean proxy = isPipedBothWays();
        silence.update(run, transport.channelBytesRead() + (proxy ? (int) transport.channelBytesWritten() : 0));
        if (run && proxy && silence.isLate() && driver.pipes().hasDestinationOutput()) {
            silence.restart();
        }
        if (run && foundNothing && silence.expires(driver)) {
            // Where a proxy cannot see what its kernel holds, both of its ends at least send what they have queued.
            int way = proxy && driver.sender.state() != Sender.State.BLOCKED ? FAIL_AFTER_OUTPUT : EXPIRE;
            requests.failNamed(way, Deadline.failure("No byte was received", "readTimeout", timeout));
        }
    }

    private void cancelTimeout() {
        if (silence != null) {
            silence.cancel();
            silence = null;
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

    /** The memory that unread input takes up. */
    int allocated() {
        return input.allocated() + setAside.length;
    }

    /** Leaves the unread input, which {@code onClose} may want. */
    void release() {
        setAside = NO_BYTES;
        cancelTimeout();
        endLongMessage();
        if (rate != null) {
            rate.leave();
        }
    }
}
