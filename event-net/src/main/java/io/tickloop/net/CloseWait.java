package io.tickloop.net;

import static io.tickloop.net.Requests.EXPIRE;

import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Gauge;
import io.tickloop.net.transport.Gauge.Reading;
import io.tickloop.net.transport.Link;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a socket open after its last byte has gone into the kernel. A reset drops what the kernel still holds, and so
 * does any byte that the peer sends to a closed socket. It is the loop's.
 *
 * <p>It first waits until a reading shows that all has been delivered, for as long as the peer goes on taking bytes. A
 * close in order then waits {@code closeTimeout} for the peer's end. Where the kernel does not tell, that second wait
 * is longer and stands in for the first.
 */
final class CloseWait {
    /** A peer that cannot be watched is given the time that it needs at this speed. */
    private static final long SLOWEST_BYTES_PER_SECOND = 4_000;

    /** Most peers end well before this part of {@code closeTimeout} has passed, and then the kernel is never asked. */
    private static final int FIRST_LOOK = 8;

    private static final Duration FIRST_INTERVAL_BEFORE_FAILURE = Duration.ofMillis(10);

    private enum Output {
        HELD,
        DELIVERED,
        UNSEEN
    }

    private final Requests requests;
    private final Settings settings;
    private final Link link;
    private final Sender sender;

    private Output output;
    private @Nullable StallTimer stall;
    private @Nullable Deadline peersEnd;
    private int bytesRead;

    /** Whether the peer has sent bytes in the second half of the wait for its end. */
    private boolean stillSending;

    CloseWait(Requests requests, Settings settings, Link link, Sender sender) {
        this.requests = requests;
        this.settings = settings;
        this.link = link;
        this.sender = sender;
        this.output = link.isTcp() ? Output.HELD : Output.DELIVERED;
    }

    boolean hasSeenDelivery() {
        return output == Output.DELIVERED;
    }

    /** Whether a connection that has failed need not wait any longer. */
    boolean isOverForFailure() {
        if (output == Output.HELD) {
            follow(true);
        }
        return output != Output.HELD;
    }

    /** Whether a connection that has sent its end need not wait any longer for the peer's. */
    boolean isOverForClose() {
        if (output == Output.HELD) {
            follow(false);
        }
        if (output == Output.HELD) {
            return false;
        }
        if (peersEnd == null) {
            peersEnd = new Deadline(requests.base(), timeForPeersEnd(), requests);
            peersEnd.update(true, false);
            bytesRead = link.transport().channelBytesRead();
        }
        if (bytesRead != link.transport().channelBytesRead()) {
            bytesRead = link.transport().channelBytesRead();
            stillSending =
                    Deadline.timeLeft(peersEnd).compareTo(peersEnd.timeout().dividedBy(2)) <= 0;
        }
        if (peersEnd.hasPassed() && stillSending && output == Output.UNSEEN) {
            requests.failNamed(
                    EXPIRE,
                    Deadline.failure(
                            "The peer is still sending, may not have our last bytes, and did not end",
                            "closeTimeout",
                            peersEnd.timeout()));
        }
        return peersEnd.hasPassed();
    }

    private void follow(boolean urgent) {
        if (stall == null || !stall.timeout().equals(sender.timeout())) {
            cancel();
            stall = urgent
                    ? new StallTimer(requests, link, sender.timeout(), FIRST_INTERVAL_BEFORE_FAILURE)
                            .lookingAtOnce(Duration.ZERO)
                    : new StallTimer(
                            requests,
                            link,
                            sender.timeout(),
                            settings.closeTimeout.dividedBy(FIRST_LOOK).plusNanos(1));
        }
        Reading reading = stall.look();
        if (reading != null && reading.held() <= 0) {
            output = reading.held() == Gauge.UNKNOWN ? Output.UNSEEN : Output.DELIVERED;
            stall.cancel();
        } else if (stall.hasStalled()) {
            requests.failNamed(
                    EXPIRE, Deadline.failure("The peer took none of our last bytes", "writeTimeout", stall.timeout()));
        }
    }

    private Duration timeForPeersEnd() {
        if (output == Output.DELIVERED || stall == null) {
            return settings.closeTimeout;
        }
        Duration needed = Duration.ofSeconds(link.mostBytesInKernel()).dividedBy(SLOWEST_BYTES_PER_SECOND);
        Duration whole = Deadline.longer(settings.closeTimeout, Deadline.shorter(needed, sender.timeout()));
        return whole.equals(Deadline.NEVER) ? whole : Deadline.longer(Duration.ZERO, whole.minus(stall.timeInVain()));
    }

    /** Whether its wait has run out, unless the socket shows an end that the loop has not yet heard of. */
    boolean isLate() {
        return peersEnd != null && peersEnd.hasPassed();
    }

    boolean waitsForKernel() {
        return output == Output.HELD;
    }

    /** How often the peer has been seen to take bytes. */
    int falls() {
        return stall == null ? 0 : stall.falls();
    }

    /** For the dump: the option whose timeout it waits for, and the time that is left. */
    Map<String, Duration> timeLeft() {
        StallTimer timer = stall;
        return output == Output.HELD && timer != null
                ? Map.of("writeTimeout", timer.timeLeft())
                : Map.of("closeTimeout", Deadline.timeLeft(peersEnd));
    }

    void cancel() {
        if (stall != null) {
            stall.cancel();
        }
        if (peersEnd != null) {
            peersEnd.cancel();
        }
    }
}
