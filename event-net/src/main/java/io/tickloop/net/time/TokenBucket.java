package io.tickloop.net.time;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.LinkedList;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a rate limit, one for each byte, for the loop's thread. Joining and each use cost O(1).
 *
 * <p>While tokens are plentiful, members just take them. One that finds too few, or others waiting, joins a queue. Only
 * then does a timer run: each tick splits the tokens equally among the first in the queue, as <em>credit</em>. A member
 * gives back what it cannot use, and queues again when it wants more.
 */
public final class TokenBucket {
    private static final double TICK_SECONDS = 0.01;

    /** A tick that runs out of memory is repeated after this long. */
    private static final Duration RETRY = Duration.ofMillis(10);

    /** Smaller shares would spend a system call on a few bytes, so members take turns instead. */
    private static final int SMALLEST_SHARE = 512;

    public final EventBase base;
    private final double tokensPerNano;
    private final double capacity;

    /** The tokens that a tick waits for. */
    private final long batch;

    /** An {@code ArrayDeque} that runs out of memory as it grows forgets all its elements. */
    @SuppressWarnings("JdkObsolete")
    private final Queue<Member> queue = new LinkedList<>();

    private @Nullable Event timer;
    private double tokens;
    private long filledAt;

    public TokenBucket(EventBase base, long bytesPerSecond, long burst) {
        this.base = base;
        tokensPerNano = bytesPerSecond / 1e9;
        // The room for part of a token keeps a small burst from losing a fraction at each tick.
        capacity = burst + 0.75;
        batch = Math.max(1, Math.min((long) (bytesPerSecond * TICK_SECONDS), burst / 2));
        tokens = (double) burst;
        filledAt = base.now();
    }

    private void fill() {
        long now = base.now();
        if (now - filledAt > 0) {
            tokens = Math.min(capacity, tokens + (now - filledAt) * tokensPerNano);
            filledAt = now;
        }
    }

    private void scheduleTick() {
        if (timer == null) {
            timer = base.newTimer((event, ready) -> tick(event)).persistent().named("rate limit");
        }
        timer.addAt(filledAt + (long) Math.ceil(Math.max(0, batch - tokens) / tokensPerNano) + 1, RETRY);
    }

    private void tick(Event ticks) {
        fill();
        long whole = (long) tokens;
        long turns = Math.min(queue.size(), whole / Math.min(batch, SMALLEST_SHARE));
        for (long i = 0; i < turns; i++) {
            queue.element().grant(whole / turns);
            queue.remove();
        }
        if (queue.isEmpty()) {
            ticks.cancel();
        } else if (!base.isClosed()) {
            scheduleTick();
        }
    }

    /** One direction of one connection. */
    public final class Member {
        private final Runnable wake;
        private long credit;
        private boolean waiting;

        public Member(Runnable wake) {
            this.wake = wake;
        }

        public boolean isWaiting() {
            return waiting;
        }

        /** Returns how many bytes may pass now. After zero, the connection is woken when its turn has come. */
        public int allowance(int wanted) {
            if (waiting) {
                return 0;
            }
            fill();
            if (credit > 0) {
                // Credit that lay unused while the bucket filled must not come on top of a whole burst.
                tokens = Math.min(tokens, capacity - credit);
                return (int) Math.min(wanted, credit);
            }
            if (queue.isEmpty() && tokens >= Math.min(wanted, batch)) {
                return (int) Math.min(wanted, (long) tokens);
            }
            if (queue.isEmpty()) {
                scheduleTick();
            }
            queue.add(this);
            waiting = true;
            return 0;
        }

        /** Pays for bytes within the last allowance. */
        public void spend(int bytes) {
            if (credit > 0) {
                credit -= bytes;
            } else {
                tokens -= bytes;
            }
        }

        public void giveBack() {
            if (credit > 0) {
                tokens = Math.min(capacity, tokens + credit);
                credit = 0;
                if (!queue.isEmpty() && !base.isClosed()) {
                    scheduleTick();
                }
            }
        }

        /** Takes no more turns, since its connection has closed. */
        public void leave() {
            waiting = false;
            giveBack();
        }

        private void grant(long share) {
            if (waiting) {
                wake.run(); // First, since it is what can run out of memory.
                waiting = false;
                tokens -= share;
                credit = share;
            }
        }
    }
}
