package io.tickloop.net;

import io.tickloop.net.time.Deadline;
import io.tickloop.net.transport.Gauge;
import io.tickloop.net.transport.Gauge.Reading;
import io.tickloop.net.transport.Link;
import io.tickloop.net.transport.Transport;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The write timeout of output that waits for its peer. It is the loop's.
 *
 * <p>A slow peer's progress shows only when it is looked for, so this asks the kernel at least eight times within the
 * timeout. Any fall of the kernel's queue is progress. So are the first reading and the first exact one, which have
 * nothing to compare with. A reading is exact if nothing was written meanwhile.
 */
final class StallTimer {
    private static final int LOOKS = 8;

    /** The kernels at both ends go on taking bytes for a while, even if the peer reads none. */
    private static final long FILLING_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long LEAST_READING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Transport.Host host;
    private final Gauge gauge;
    private final Duration timeout;
    private final Deadline nextLook;
    private final long startedAt;

    /** The time between the last look and the next. */
    private Duration interval;

    private Duration inVain = Duration.ZERO;
    private Duration patience = Duration.ZERO;

    /** What a reading has to exceed to prove progress. If a write has made it too high, a later reading lowers it. */
    private long deliveredSeen = Long.MIN_VALUE;

    private boolean seenExactly;
    private long progressAt;
    private long wroteAt;
    private int falls;
    private boolean hasLooked;

    /** Whether the socket has taken bytes during the look that is under way. */
    private boolean foundRoom;

    /** Starts the timer. Its looks begin at most so far apart, and slow down to an eighth of the timeout. */
    StallTimer(Transport.Host host, Link link, Duration timeout, Duration firstInterval) {
        this.host = host;
        this.gauge = new Gauge(host, link);
        this.timeout = timeout;
        this.nextLook = new Deadline(host.base(), timeout, host);
        this.startedAt = host.base().now();
        this.progressAt = startedAt;
        this.wroteAt = startedAt;
        this.interval = atMostLongestInterval(firstInterval);
        nextLook.runFor(interval);
    }

    private Duration atMostLongestInterval(Duration wanted) {
        return Deadline.shorter(
                wanted,
                timeout.equals(Deadline.NEVER)
                        ? timeout
                        : timeout.plusNanos(LOOKS - 1).dividedBy(LOOKS));
    }

    /** Makes the first look due at once. Its reading may be put off for so long. */
    StallTimer lookingAtOnce(Duration mayWait) {
        patience = mayWait;
        inVain = interval.negated();
        nextLook.runFor(Duration.ZERO);
        return this;
    }

    Duration timeout() {
        return timeout;
    }

    Duration timeLeft() {
        Duration untilLook = Deadline.timeLeft(nextLook);
        return untilLook.equals(Deadline.NEVER) || timeout.equals(Deadline.NEVER)
                ? Deadline.NEVER
                : untilLook.plus(
                        Deadline.longer(Duration.ZERO, timeout.minus(inVain).minus(interval)));
    }

    /** Whether it is time to look for progress. */
    boolean isDue() {
        return nextLook.hasPassed();
    }

    /** A look begins by trying the socket. A later try could make its reading inexact. */
    boolean wantsWrite() {
        return isDue() && !gauge.hasAsked();
    }

    /** Whether a look is under way that is not the first. */
    boolean isLookingAgain() {
        return hasLooked && isDue();
    }

    /**
     * The socket has taken bytes, which is progress too. But room that only a look has found may have been there all
     * along, or come from our kernel enlarging its buffer. So the look's reading gets the chance to show that.
     */
    void noteWrite() {
        if (hasLooked || !isDue()) {
            wroteAt = host.base().now();
        }
        hasLooked |= isDue();
        foundRoom = isDue();
        if (!foundRoom) {
            noteProgress();
            gauge.forget();
            nextLook.runFor(interval);
        }
    }

    private void noteProgress() {
        inVain = Duration.ZERO;
        progressAt = host.base().now();
    }

    /** Looks if it is time to. Returns the reading, or null while there is none. */
    @Nullable
    Reading look() {
        Reading reading = isDue() ? gauge.read(patience) : null;
        if (reading == null) {
            return null;
        }
        boolean isExact = reading.held() > 0 && reading.writtenSince() == 0;
        boolean hasFallen = reading.held() > 0 && reading.delivered() > deliveredSeen;
        if (hasFallen || (isExact && !seenExactly)) {
            falls += hasFallen && deliveredSeen != Long.MIN_VALUE ? 1 : 0;
            compareWith(reading);
            noteProgress();
        } else if (isExact) {
            // The kernel vouches for all of this time, including our waits for its answers.
            compareWith(reading);
            inVain = Duration.ofNanos(reading.askedAt() - progressAt);
        } else if (foundRoom) {
            noteProgress();
        } else {
            // The reading proves nothing, so time in which the loop was held up does not count.
            inVain = inVain.plus(interval);
        }
        hasLooked = true;
        foundRoom = false;
        patience = Duration.ZERO;
        interval = atMostLongestInterval(interval.plus(interval.dividedBy(2)));
        nextLook.runFor(interval);
        return reading;
    }

    private void compareWith(Reading reading) {
        deliveredSeen = reading.mostDelivered();
        seenExactly = reading.writtenSince() == 0;
    }

    /** For how long its looks have found no progress. */
    Duration timeInVain() {
        return inVain;
    }

    boolean hasStalled() {
        return inVain.compareTo(timeout) >= 0;
    }

    /** How often the kernel's queue has been seen to fall. */
    int falls() {
        return falls;
    }

    /**
     * For how long room that is found now makes the peer count as reading: twice the time since the socket last had
     * some, which it shows only now and then. It is zero for the first look, which finds what the filling has left.
     */
    long readingNanos() {
        long now = host.base().now();
        boolean reading = isDue() ? hasLooked : now - startedAt > FILLING_NANOS;
        return reading ? Math.max(LEAST_READING_NANOS, 2 * (now - wroteAt)) : 0;
    }

    void cancel() {
        nextLook.cancel();
    }
}
