package io.tickloop.net.time;

import io.tickloop.EventBase;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A timeout for progress that shows only when it is looked for. It has its owner look eight times within the timeout,
 * so it dates progress at most an eighth too late. It is for the loop's thread.
 */
public final class StallTimer {
    private static final int LOOKS = 8;

    /** The kernels at both ends go on taking bytes for a while, even if the peer reads none. */
    private static final long FILLING_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long LEAST_READING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final EventBase base;
    private final long startedAt;
    private final Duration timeout;
    private final Deadline nextLook;
    private long progressSeen = -1;
    private long movedAt;
    private int looksInVain;
    private boolean hasLooked;

    public StallTimer(EventBase base, Duration timeout, Runnable look) {
        this.base = base;
        this.startedAt = base.now();
        this.timeout = timeout;
        Duration interval = timeout.equals(Deadline.NEVER)
                ? Deadline.NEVER
                : timeout.plusNanos(LOOKS - 1).dividedBy(LOOKS);
        this.nextLook = new Deadline(base, interval, look);
    }

    public Duration timeout() {
        return timeout;
    }

    public Duration timeLeft() {
        Duration untilLook = Deadline.timeLeft(nextLook);
        return untilLook.equals(Deadline.NEVER)
                ? untilLook
                : untilLook.plus(timeout.dividedBy(LOOKS).multipliedBy(Math.max(0, LOOKS - 1 - looksInVain)));
    }

    /** Whether it is time to look for progress. */
    public boolean isDue() {
        return nextLook.hasPassed();
    }

    /**
     * For how long room that is found now makes the peer count as reading: twice the time since its last progress, which
     * the kernel shows only now and then. It is zero for the first look, which finds what the filling has left.
     */
    public long readingNanos() {
        long now = base.now();
        boolean reading = isDue() ? hasLooked : now - startedAt > FILLING_NANOS;
        return reading ? Math.max(LEAST_READING_NANOS, 2 * (now - movedAt)) : 0;
    }

    /** Takes a number that changes with progress, and returns whether it has stayed the same for the whole timeout. */
    public boolean hasStalled(long progress) {
        boolean moved = progress != progressSeen;
        if (moved || isDue()) {
            hasLooked |= isDue();
            progressSeen = progress;
            movedAt = moved ? base.now() : movedAt;
            looksInVain = moved ? 0 : looksInVain + 1;
            nextLook.update(true, true);
        }
        return looksInVain >= LOOKS;
    }

    public void cancel() {
        nextLook.cancel();
    }
}
