package io.tickloop.core.engine;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.LoopClock;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Files deadlines in the timer queue, and turns those that have passed into timeouts. It belongs to the loop's thread.
 *
 * <p>An entry may be filed earlier than its event's true deadline, because postponing does not touch the queue. It is
 * filed again when it surfaces.
 */
public final class Timers implements Source {
    /** Filing again costs far less than a callback, so one turn may do this many times more of it. */
    private static final int REFILES_PER_TIMEOUT = 8;

    private final LoopClock clock;
    private final AddSequence sequence;
    private final ActiveQueues active;
    private final Gate gate;
    private final int limit;
    private boolean behind;
    private @Nullable TimerQueue<TimerNode> queue;

    public Timers(TimerQueue<TimerNode> queue, LoopClock clock, AddSequence sequence, ActiveQueues active, int limit) {
        this.queue = queue;
        this.clock = clock;
        this.sequence = sequence;
        this.active = active;
        this.gate = active.newGate();
        this.limit = limit;
    }

    private TimerQueue<TimerNode> queue() {
        return requireNonNull(queue);
    }

    /** Puts the event in the queue, moves it or takes it out, as its word says. */
    void file(CoreEvent event, long word, long commonDuration) {
        long deadline = StateWord.deadline(word);
        if (!StateWord.awaitsDeadline(word) || (deadline >= StateWord.NEVER && event instanceof WatcherEvent)) {
            if (event.isQueued()) {
                queue().remove(event);
            }
            return;
        }
        if (deadline >= StateWord.NEVER) {
            queue().add(event, TimerQueue.NEVER, event.stamp()); // Only so that a dump finds it.
        } else if (commonDuration == Details.NONE) {
            queue().add(event, deadline, event.stamp());
        } else {
            queue().addCommon(event, deadline, event.stamp(), commonDuration);
        }
        event.noteFiledAt(deadline);
    }

    public long nextDeadline() {
        long next = queue().nextDeadline();
        return next >= StateWord.NEVER ? TimerQueue.NEVER : next;
    }

    /** Whether the last expiry stopped at its bound. */
    public boolean areBehind() {
        return behind;
    }

    /** Activates due events in their order, up to the bound of one turn. */
    public void expire(long now) {
        // Timers come out in one order, so they may be held back only for a queue that none of them could pass.
        if (!gate.isOpen(active.mostUrgentInUse())) {
            return;
        }
        int activeBefore = active.size();
        TimerQueue<TimerNode> due = queue();
        long work = (long) limit * REFILES_PER_TIMEOUT;
        while (work > 0) {
            TimerNode first = due.poll(now);
            if (first == null) {
                break;
            }
            work -= timeOut((CoreEvent) first, now) ? REFILES_PER_TIMEOUT : 1;
        }
        behind = work <= 0;
        gate.passed(Math.max(0, active.size() - activeBefore));
    }

    private boolean timeOut(CoreEvent event, long now) {
        long word = event.word();
        long deadline = StateWord.deadline(word);
        if (StateWord.awaitsDeadline(word) && deadline <= now && event.order() == event.stamp()) {
            if (event instanceof WatcherEvent<?> watcher) {
                // Readiness changes the word, and so beats the timeout.
                watcher.beforeTimeout(deadline, now);
            }
            if (event.markDue(word)) {
                active.add(event);
                return true;
            }
        }
        file(event, event.word(), Details.NONE);
        return false;
    }

    /** Gives a persistent event its next deadline, after the given word was claimed for a run. */
    void rearm(CoreEvent event, long claimed) {
        Details details = event.details();
        long previous = StateWord.deadline(claimed);
        long next = nextDeadline(details, previous, StateWord.has(claimed, StateWord.DUE));
        if (!event.rearm(next)) {
            return; // Whoever came between has submitted the event.
        }
        if (details.period != Details.NONE) {
            event.stamp(sequence.nextOnLoop());
        }
        boolean postponed = event.isQueued() && next >= previous && details.commonDuration == Details.NONE;
        if (!postponed) {
            file(event, event.word(), details.commonDuration);
        }
    }

    private long nextDeadline(Details details, long previous, boolean timedOut) {
        long period = details.period;
        if (period == Details.NONE) {
            return timedOut ? StateWord.NEVER : previous;
        }
        long now = clock.read();
        long next = LoopClock.after(timedOut ? previous : now, period);
        if (next >= now) {
            return next;
        }
        return switch (details.missedTicks) {
            case SKIP -> LoopClock.after(now, period);
            case ONCE -> now;
            case CATCH_UP -> next;
        };
    }

    @Override
    public void forEach(Consumer<CoreEvent> action) {
        queue().forEach(node -> action.accept((CoreEvent) node));
    }

    /** Lets go of all entries, which an event that outlives its base would otherwise keep. */
    @Override
    public void close() {
        queue = null;
    }
}
