package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.CLOSE_WHEN_DONE;
import static io.tickloop.net.Requests.END_OUTPUT;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_INPUT;
import static io.tickloop.net.Requests.FAIL_AFTER_OUTPUT;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.NO_MORE_WRITES;
import static io.tickloop.net.Requests.PAUSE;

import io.tickloop.net.report.UnreadInput;
import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a connection ends: what is still delivered, whether the peer gets a reset, and the cause. It is the
 * loop's.
 *
 * <table>
 *   <caption>The ways to end</caption>
 *   <tr><th>Request<th>After<th>Input<th>Output
 *   <tr><td>{@code CLOSE}<td>{@code close()}<td>discarded until the peer's end<td>sent, and then the end
 *   <tr><td>{@code FAIL_AFTER_INPUT}<td>a failure of the peer or the network<td>delivered<td>sent if it still can be
 *   <tr><td>{@code FAIL_AFTER_OUTPUT}<td>such a failure at a pipe's other end, or an idle pipe's
 *   timeout<td>discarded<td>sent <tr><td>{@code EXPIRE}<td>a timeout, or the base's close<td>lost<td>gets one try if it
 *   is complete <tr><td>{@code ABORT}<td>{@code abort()}, a limit, a handler's exception<td>lost<td>lost
 * </table>
 *
 * <p>An abort always resets. Any other failure resets unless the stream was complete and all of it is in the kernel,
 * which then goes on sending.
 */
final class Ending {
    /**
     * TCP sends so much without waiting for an acknowledgement. A peer that resets a stream no longer than this has had
     * all of it, or did not want any.
     */
    private static final int FIRST_FLIGHT = 14_000;

    private final Driver driver;
    private final Settings settings;
    private final Requests requests;
    private final Receiver receiver;
    private final Outbox outbox;
    private final Sender sender;
    private final Pipes pipes;
    /** Bounds how long a pause puts off the report of a failure. */
    private @Nullable Deadline pause;

    private long progressInPause;

    /** Runs while one direction of a pipe has ended. */
    private @Nullable SilenceTimer halfClosed;

    private @Nullable CloseWait closeWait;

    Ending(Driver driver) {
        this.driver = driver;
        this.settings = driver.settings;
        this.requests = driver.requests;
        this.receiver = driver.receiver;
        this.outbox = driver.outbox;
        this.sender = driver.sender;
        this.pipes = driver.pipes();
    }

    /** Connecting or a handshake has failed, so neither direction can be used. */
    void cannotOpen(IOException failure) {
        requests.failNamed(FAIL_AFTER_INPUT, failure);
        receiver.stop(Receiver.State.BROKEN);
        sender.abandon();
    }

    void readFailed(Transport transport, IOException failure) {
        boolean fromTls = failure instanceof SSLException;
        if (!fromTls
                && receiver.isDiscarding()
                && sender.state() == Sender.State.ENDED
                && (transport.channelBytesWritten() <= FIRST_FLIGHT
                        || closeWait().hasSeenDelivery())) {
            // Everything was delivered, so it does not matter how the peer leaves.
            receiver.stop(Receiver.State.ENDED);
            return;
        }
        if (fromTls && requests.firstFailure() == FAIL_AFTER_INPUT && !(requests.cause() instanceof SSLException)) {
            // A write has failed first, and this alert says why the peer had left.
            requests.explain(requests.named(failure));
        }
        requests.failNamed(FAIL_AFTER_INPUT, failure);
        receiver.stop(Receiver.State.BROKEN);
        if (!transport.canWrite()) {
            sender.abandon();
        }
    }

    /** Draws the conclusions for the pipes and the output, between receiving and sending. */
    void afterInput() {
        pipes.passOn();
        if (requests.has(CLOSE | FAIL_AFTER_OUTPUT) || (requests.has(FAIL) && isInputOver())) {
            pipes.endFeed();
            if (requests.has(FAIL) && !pipes.isFed()) {
                requests.note(NO_MORE_WRITES, 0);
            }
        }
    }

    /** Closes for the default {@code onEnd}, once no pipe and no {@code onWritable} is going to write more. */
    void afterOutput() {
        boolean writing = outbox.acceptsWrites() && (outbox.isFull() || pipes.isFed());
        if (requests.has(CLOSE_WHEN_DONE) && !requests.has(CLOSE | FAIL) && !writing && !pipes.isFeeding()) {
            int unread = receiver.input.available();
            synchronized (requests) {
                if (unread > 0 && !requests.has(FAIL)) {
                    requests.explain(requests.named(new UnreadInput(unread)));
                }
                requests.endOutput(CLOSE);
            }
        }
    }

    /** Whether no more input is going to be delivered. */
    private boolean isInputOver() {
        if (receiver.state() == Receiver.State.READING) {
            // The peer's end is worth waiting for only after a close in order.
            return requests.has(FAIL_AFTER_OUTPUT) && !(requests.has(CLOSE) && sender.state() == Sender.State.ENDED);
        }
        return receiver.isDiscarding()
                || (receiver.state() == Receiver.State.ENDED && !pipes.isFeeding())
                || (requests.has(FAIL) && receiver.hasOfferedAll());
    }

    /** Whether a connection that has not opened is over: it has failed, or has been closed with nothing to send. */
    boolean isOverUnopened() {
        return requests.has(FAIL_AT_ONCE)
                || (requests.has(CLOSE | FAIL) && requests.has(NO_MORE_WRITES) && outbox.isEmpty());
    }

    /** Whether an open connection is over. If not, it keeps the deadline of what the connection waits for. */
    boolean isOver(Transport transport) {
        boolean ended = sender.state() == Sender.State.ENDED;
        if (requests.has(FAIL_AT_ONCE)) {
            return true;
        }
        if (isInputOver() && sender.isFinished()) {
            // Only a reset destroys what the kernel holds. A peer that has ended sends nothing that could provoke one.
            boolean atRisk = ended ? receiver.state() == Receiver.State.READING : sender.state() == Sender.State.CUT;
            return !atRisk || closeWait().isOverForFailure() || requests.has(FAIL_AT_ONCE);
        }
        if (ended && requests.has(CLOSE)) {
            return hasWaitedForPeersEnd();
        }
        if (requests.has(FAIL)) {
            limitPause();
        } else if (pipes.isEnd() && (ended || pipes.hasDestinationsPeerEnded())) {
            limitSilence(transport);
        }
        return requests.has(FAIL_AT_ONCE);
    }

    private void limitPause() {
        if (pause == null) {
            cancelTimers();
            pause = new Deadline(requests.base(), settings.closeTimeout, requests);
        }
        boolean paused = requests.has(PAUSE) && !receiver.isDiscarding() && !isInputOver();
        long progress = receiver.received() + receiver.input.consumed();
        pause.update(paused, progress != progressInPause);
        progressInPause = progress;
        if (paused && pause.hasPassed()) {
            requests.make(FAIL_AFTER_OUTPUT);
        }
    }

    private void limitSilence(Transport transport) {
        if (halfClosed == null) {
            halfClosed = new SilenceTimer(requests, settings.halfClosedTimeout);
        }
        boolean listening = receiver.isListening(transport);
        halfClosed.update(listening, transport.channelBytesRead() + (int) transport.channelBytesWritten());
        if (listening && halfClosed.expires(driver)) {
            requests.failNamed(
                    FAIL_AFTER_OUTPUT,
                    Deadline.failure(
                            "One direction of a pipe has ended, and the other carried no byte",
                            "halfClosedTimeout",
                            settings.halfClosedTimeout));
        }
    }

    /** Whether the peer's end is no longer worth waiting for, now that ours has been sent. */
    boolean hasWaitedForPeersEnd() {
        return closeWait().isOverForClose() || requests.has(FAIL_AT_ONCE);
    }

    private CloseWait closeWait() {
        if (closeWait == null) {
            cancelTimers();
            closeWait = new CloseWait(requests, settings, driver.link, sender);
        }
        return closeWait;
    }

    /** Whether its wait has run out, unless the socket shows progress that the loop has not yet heard of. */
    boolean isLate() {
        return (pause != null && pause.hasPassed())
                || (halfClosed != null && halfClosed.isLate())
                || (closeWait != null && closeWait.isLate());
    }

    /**
     * Gives the output of an open connection its last try, if the stream is complete.
     *
     * @param baseCloses whether what has been written so far counts as complete, unless more was on its way
     */
    void sendLast(Transport transport, boolean baseCloses) throws IOException {
        // A source that fails says so before its feed ends, so the failure is looked at last.
        boolean unfinished = outbox.hasWaitingWriter() || pipes.isFed() || requests.has(FAIL);
        boolean complete = requests.has(END_OUTPUT) || (baseCloses && !unfinished);
        if (complete || baseCloses) {
            sender.sendLast(transport, complete);
        }
    }

    /**
     * Whether the peer gets a reset. It is static, since a connection that has run out of memory may have no ending.
     */
    static boolean resets(Requests requests, Sender sender) {
        return requests.has(ABORT) || (requests.has(FAIL) && sender.state() != Sender.State.ENDED);
    }

    /** For the dump: the option whose timeout it waits for, and the time that is left. */
    Map<String, Duration> timeLeft() {
        CloseWait last = closeWait;
        return last != null
                ? last.timeLeft()
                : Map.of("halfClosedTimeout", Deadline.timeLeft(halfClosed), "closeTimeout", Deadline.timeLeft(pause));
    }

    boolean waitsForKernel() {
        CloseWait last = closeWait;
        return last != null && last.waitsForKernel();
    }

    int falls() {
        return closeWait == null ? 0 : closeWait.falls();
    }

    void release() {
        cancelTimers();
        if (closeWait != null) {
            closeWait.cancel();
        }
    }

    private void cancelTimers() {
        if (pause != null) {
            pause.cancel();
            pause = null;
        }
        if (halfClosed != null) {
            halfClosed.cancel();
            halfClosed = null;
        }
    }
}
