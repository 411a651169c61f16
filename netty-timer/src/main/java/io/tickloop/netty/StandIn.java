package io.tickloop.netty;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one event that the {@linkplain LongTimeouts long timeouts} of a page share while they <em>wait</em> for their
 * own. It is pending as long as any does. It needs the page's monitor, which its callback takes itself.
 */
final class StandIn implements Callback<Event> {
    /** The event is persistent, but ticks a second time only if it has run out of memory. */
    private static final Duration RETRY = Duration.ofMillis(100);

    private final TimeoutPage page;
    private final LongTimeouts longTimeouts;
    private final Event event;
    private int waiting;

    /** None of those that wait is due before this. */
    private long earliest;

    StandIn(TimeoutPage page, LongTimeouts longTimeouts) {
        this.page = page;
        this.longTimeouts = longTimeouts;
        this.event = page.timer.base().newTimer(this).persistent();
    }

    void add(long deadline) {
        if (waiting == 0 || deadline - earliest < 0) {
            event.addAt(deadline - LongTimeouts.LEAD, RETRY);
            earliest = deadline;
        }
        waiting++;
    }

    /** Ends a timeout that waits. */
    void end(LoopTimeout timeout, int outcome) {
        if (waiting == 1) {
            event.cancel();
        }
        timeout.endUnopposed(outcome);
        waiting--;
    }

    /** Gives a timeout that waits its own event. */
    void addEventOf(LoopTimeout timeout) {
        Event own = event.base().newTimer(timeout);
        own.addAt(timeout.deadline);
        timeout.event = own;
        if (--waiting == 0) {
            event.cancel();
        }
    }

    @Override
    public void run(Event self, Ready ready) {
        try {
            longTimeouts.catchUpIfLate(earliest());
            synchronized (page) {
                for (LoopTimeout timeout : page.slots) {
                    if (timeout != null && timeout.event == null) {
                        addEventOf(timeout);
                    }
                }
            }
        } catch (IllegalStateException closed) {
            // The base is closing, which cancels the timeouts.
        } catch (OutOfMemoryError full) {
            // The timeouts themselves may be what fills the heap. So those that are due run now, though out of order.
            for (int slot = 0; slot < TimeoutPage.SIZE; slot++) {
                LoopTimeout due = expireIfDue(slot);
                if (due != null) {
                    page.runExpired(due);
                }
            }
            throw full;
        }
    }

    private long earliest() {
        synchronized (page) {
            return earliest;
        }
    }

    private @Nullable LoopTimeout expireIfDue(int slot) {
        synchronized (page) {
            LoopTimeout timeout = page.slots[slot];
            if (timeout == null
                    || timeout.event != null
                    || !longTimeouts.isPast(timeout.deadline)
                    || page.timer.isStopped()) {
                return null;
            }
            end(timeout, LoopTimeout.EXPIRED);
            timeout.event = event; // For a stop to wait on.
            return timeout;
        }
    }
}
