package io.tickloop.net;

import io.tickloop.net.buffer.Budget;
import io.tickloop.net.buffer.InputLine;
import io.tickloop.net.report.LimitPassed;
import io.tickloop.net.time.Deadline;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A connection's place in its budget's {@link InputLine}, for as long as its handler waits for the rest of one long
 * message. It also keeps track of whether the peer is fast enough to deserve that place. It is the loop's.
 */
final class LongMessage {
    /** So much unread input needs no place. */
    static final int SHORT = 4 << 10;

    private static final int LEAST_BYTES_PER_SECOND = 1024;

    /** How far a peer can get ahead of that speed, which is how long it may then pause, as after a lost packet. */
    private static final Duration LONGEST_LEAD = Duration.ofSeconds(2);

    final InputLine.Place place;

    private final Requests requests;
    private final Budget budget;
    private final long startsAt;

    /** Passes when the peer has fallen behind. Each byte puts it off. */
    private final Deadline lead;

    private int bytesSeen;
    private boolean expecting;

    /** Whether its reply has been stuck since it joined the line, so that the input may be whole messages. */
    private boolean excused;

    /**
     * Makes a place that has yet to join the line.
     *
     * @param startsAt how much of its input the handler has consumed
     */
    LongMessage(Requests requests, Settings settings, long startsAt) {
        this.requests = requests;
        this.budget = settings.budget();
        this.place = budget.inputLine().newPlace(settings.maxUnreadInput, requests::wake);
        this.startsAt = startsAt;
        this.lead = new Deadline(requests.base(), LONGEST_LEAD, requests);
    }

    boolean isOver(Input input) {
        return input.consumed() != startsAt;
    }

    /**
     * Follows the peer's speed. If that is too low while others wait, it fails the connection or, if the peer may owe
     * nothing, goes to the back of the line.
     *
     * @param listening whether the connection would read the peer's bytes
     * @param replyIsStuck whether the handler may be waiting for its own output
     * @param bytesRead the channel's count
     * @param socketIsEmpty whether a read has just found nothing
     */
    void holdToSpeed(boolean listening, boolean replyIsStuck, int bytesRead, boolean socketIsEmpty) {
        keepTime(listening, bytesRead);
        excused |= replyIsStuck;
        if (!isLate()) {
            return;
        }
        if (socketIsEmpty && excused) {
            excused = replyIsStuck;
            lead.update(true, true);
            place.leave();
            budget.inputLine().join(place);
        } else if (socketIsEmpty) {
            requests.failNamed(
                    Requests.ABORT,
                    new LimitPassed("The peer sent a long message at less than " + LEAST_BYTES_PER_SECOND
                            + " bytes a second, while others waited for room in the bufferBudget of " + budget.limit
                            + " bytes"));
        } else {
            requests.wake();
        }
    }

    private void keepTime(boolean listening, int bytesRead) {
        if (listening != expecting) {
            lead.update(listening, true);
        } else if (listening && bytesRead != bytesSeen) {
            long earned = TimeUnit.SECONDS.toNanos(bytesRead - bytesSeen) / LEAST_BYTES_PER_SECOND;
            Duration left = Deadline.shorter(LONGEST_LEAD, Deadline.timeLeft(lead));
            lead.runFor(Deadline.shorter(LONGEST_LEAD, left.plusNanos(earned)));
        }
        expecting = listening;
        bytesSeen = bytesRead;
    }

    /**
     * Whether the peer has fallen behind while others wait, unless the socket has bytes that the loop has not heard of.
     */
    boolean isLate() {
        return lead.hasPassed() && place.holdsOthersUp();
    }

    /** It can be repeated. */
    void end() {
        lead.cancel();
        place.leave();
    }
}
