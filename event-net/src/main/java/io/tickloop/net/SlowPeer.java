package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Gauge;
import io.tickloop.net.transport.Gauge.Reading;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Puts a timeout for silence off while a peer is working through output that has waited for over a second. Such a peer
 * has no reason to say anything. One that keeps up with what we send, such as heartbeats, is not spared.
 *
 * <p>It is made when the timeout has first passed, and dropped when the silence ends. It is for the loop of the
 * connection that has the timeout. The peer may be that of a pipe's other end, of which it only reads single fields.
 */
final class SlowPeer {
    private static final Duration LONG_WAIT = Duration.ofSeconds(1);

    private final Driver writer;
    private final Gauge gauge;

    /** The peer at the other end of a proxy. */
    private final @Nullable SlowPeer other;

    private @Nullable Reading reading;
    private boolean hasAskedAgain;

    /** The end of the output that is being followed, and a time by which all of that had been written. */
    private long mark = Long.MIN_VALUE;

    private long markedAt;

    /** Whether the output before the mark has been found to wait. */
    private boolean waited;

    private long deliveredSeen;

    private SlowPeer(Driver asker, Driver writer, @Nullable SlowPeer other) {
        this.writer = writer;
        this.gauge = new Gauge(asker.requests, writer.link);
        this.other = other;
    }

    static SlowPeer of(Driver driver) {
        Pipes pipes = driver.pipesIfAny();
        Driver destination = pipes != null && pipes.hasSources() ? pipes.destination() : null;
        return new SlowPeer(driver, driver, destination == null ? null : new SlowPeer(driver, destination, null));
    }

    /** Whether the kernel has been asked, and will wake the connection. */
    boolean isAsking() {
        return gauge.isWaiting() || (other != null && other.isAsking());
    }

    /** Takes a deadline that has passed. Returns true if it has set that again, or needs more time to decide. */
    boolean putsOff(Deadline deadline) {
        boolean hasReadings = takeReading();
        if (other != null) {
            hasReadings &= other.takeReading();
        }
        if (!hasReadings) {
            return true;
        }
        Duration delay = judge(deadline.timeout());
        if (other != null) {
            delay = Deadline.longer(delay, other.judge(deadline.timeout()));
        }
        deadline.runFor(delay);
        return !delay.isZero();
    }

    /** A write during a reading makes it inexact. Asking once more often gives one that is exact. */
    private boolean takeReading() {
        if (reading == null) {
            reading = gauge.read(Duration.ZERO);
        }
        if (reading != null && reading.writtenSince() > 0 && !hasAskedAgain) {
            hasAskedAgain = true;
            reading = gauge.read(Duration.ZERO);
        }
        return reading != null;
    }

    /** Uses the reading up, and returns for how long the peer is spared. */
    private Duration judge(Duration timeout) {
        Reading latest = requireNonNull(reading);
        reading = null;
        hasAskedAgain = false;
        long delivered = latest.delivered();
        if (waited) {
            // A fall that this reading's own writes cannot explain shows that a large one has spoilt the last reading.
            // The end of the stream explains one byte.
            boolean wasTooHigh = latest.mostDelivered() + latest.writtenSince() + 1 < deliveredSeen;
            boolean moved = latest.mostDelivered() > deliveredSeen;
            deliveredSeen = latest.mostDelivered();
            waited = delivered < mark;
            mark = waited ? mark : Long.MIN_VALUE;
            return moved || wasTooHigh ? timeout : Duration.ZERO;
        }
        long end = latest.written() + writer.outbox.size();
        if (mark == Long.MIN_VALUE || hasMissedLongWait(delivered, end)) {
            mark = end;
            markedAt = writer.progressAt();
            deliveredSeen = latest.mostDelivered();
        }
        Duration age = Duration.ofNanos(writer.requests.base().now() - markedAt);
        // With no queue in the kernel to hide it, any progress would have been a write, unless we held that back.
        boolean stalled = latest.held() <= 0
                && writer.sender.state() != Sender.State.OPEN
                && writer.requests.base().now() - writer.progressAt() >= timeout.toNanos();
        if (delivered >= mark || stalled) {
            mark = Long.MIN_VALUE;
            return Duration.ZERO;
        }
        if (age.compareTo(LONG_WAIT) < 0) {
            return Deadline.shorter(timeout, LONG_WAIT.minus(age));
        }
        // Whether the peer takes any of it shows only in a second reading.
        waited = true;
        deliveredSeen = latest.mostDelivered();
        return timeout;
    }

    /**
     * A timeout that has stood still looks too late to see how long the marked output waited. Then the peer's speed
     * since has to tell, by whether it needs over a second for what is left.
     */
    private boolean hasMissedLongWait(long delivered, long end) {
        long longWaits = (writer.requests.base().now() - markedAt) / LONG_WAIT.toNanos();
        return delivered >= mark && longWaits > 1 && end - delivered > (delivered - deliveredSeen) / longWaits;
    }
}
