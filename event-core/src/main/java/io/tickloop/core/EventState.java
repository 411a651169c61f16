package io.tickloop.core;

import io.tickloop.core.support.Classes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jctools.queues.MessagePassingQueue;
import org.jspecify.annotations.Nullable;

/**
 * What all threads share of an event: its {@link Word}, and the transitions of that.
 *
 * <p>Another thread that makes the loop's structures lag puts the event in a lane, unless it finds {@code SUBMITTED}.
 * The loop clears that flag before it reads the word. So no change is missed, and an event that changes a million times
 * leaves one entry. The flag is {@linkplain #get set} only once the slot is claimed, so a loop whose lanes are empty
 * knows of every add that has relied on it.
 *
 * <p>How each race ends:
 *
 * <ul>
 *   <li><b>Cancel or add against expiry.</b> The loop claims a run by replacing the very word in which it found the
 *       deadline due. A cancel or add before that makes the claim fail, and returns true. One after it finds a one-shot
 *       idle, and a persistent event armed for its next tick.
 *   <li><b>Postponing against expiry.</b> A later deadline is not submitted: the old entry comes out of the timer queue
 *       first, and is filed again.
 *   <li><b>Cancel against the first intake.</b> A new timer is offered as {@code UNSEEN}, and the loop clears that
 *       before it files the timer. A cancel that finds the flag leaves zero, and the loop drops the entry with one
 *       read.
 *   <li><b>Two adds.</b> The later compare-and-set wins. A period does not fit the word, so see {@link #arm}.
 *   <li><b>A new period against a tick.</b> The loop re-arms only from a word without {@code SUBMITTED}, and an add
 *       with another period sets that flag or a later deadline. So the claim fails if it has used the old period.
 * </ul>
 *
 * <p>Methods that change the word return what it was before.
 */
abstract class EventState extends Timed implements MessagePassingQueue.Supplier<Object> {
    private static final VarHandle OPTIONS =
            Classes.field(MethodHandles.lookup(), EventState.class, "options", Options.class);

    /**
     * The last add's place among equal deadlines. It is written just after the word, with no fence: a loop that sees
     * the old number is overlapping that add, so either order is right, and it looks again when the entry comes out.
     */
    long addOrder;

    /** Replaced only while it is shared. A plain read will do, as the replacement comes before a change of the word. */
    Options options;

    EventState(Options options) {
        this.options = options;
    }

    /** The options, for writing. */
    final Options ownOptions() {
        Options current = options;
        while (current.shared) {
            OPTIONS.compareAndSet(this, current, current.unshared());
            current = (Options) OPTIONS.getVolatile(this);
        }
        return current;
    }

    /** Notes the common timeout of an add, given the options that plain timers with that one share. */
    final void shareDuration(Options plain) {
        Options current = options;
        if (current.commonDuration != plain.commonDuration
                && !(current.shared && OPTIONS.compareAndSet(this, current, plain))) {
            ownOptions().commonDuration = plain.commonDuration;
        }
    }

    /**
     * Moves the deadline later if that is all that an add on the loop's thread has to do, and returns whether it was.
     */
    final boolean tryPostpone(long deadline, long newOrder) {
        long before = word();
        if (Word.isPostponedBy(before, deadline)
                && WORD.compareAndSet((Timed) this, before, Word.withDeadline(before, deadline))) {
            addOrder = newOrder; // Not through a method, since this path has reserved no stack.
            return true;
        }
        return false;
    }

    /**
     * Sets the deadline and, if the event is persistent, the period. The add that gets {@code CHANGING_PERIOD} writes
     * the period, and clears the flag along with setting its deadline. An add that overlaps it does not wait: it takes
     * effect without its period, and counts as having come just before the owner's, which replaces it whole.
     *
     * @param lane the caller's lane, or null on the loop's thread. If the loop has to hear of the add, the event goes
     *     there first, so that a lane which cannot grow makes the add throw before it has changed anything.
     */
    final long arm(long deadline, long period, @Nullable Lane lane) {
        while (true) {
            long before = word();
            // With another period, an equal deadline needs an entry as an earlier one does.
            long comparedAs = period == options.period ? deadline : deadline - 1;
            if (lane != null && needsEntry(before, comparedAs)) {
                options.engine.fill(this, lane);
            } else if (!options.persistent || Word.has(before, Word.CHANGING_PERIOD)) {
                if (replace(before, armed(before, deadline))) {
                    return before;
                }
            } else if (replace(before, before | Word.CHANGING_PERIOD)) {
                options.period = period;
                return endPeriodChange(deadline, comparedAs, lane);
            }
        }
    }

    /** The loop may have taken the event's entry meanwhile. It is too late to fail for want of another. */
    private long endPeriodChange(long deadline, long comparedAs, @Nullable Lane lane) {
        boolean laneIsFull = false;
        while (true) {
            long before = word();
            if (lane != null && !laneIsFull && needsEntry(before, comparedAs)) {
                try {
                    options.engine.fill(this, lane);
                } catch (OutOfMemoryError full) {
                    laneIsFull = true;
                }
            } else if (replace(before, armed(before, deadline) & ~Word.CHANGING_PERIOD)) {
                if (laneIsFull) {
                    options.engine.tellLoop(this, options.lanes());
                }
                return before;
            }
        }
    }

    /** What a lane stores in the slot that it has just claimed for this event. */
    @Override
    public final Object get() {
        set(Word.SUBMITTED);
        return this;
    }

    private static boolean needsEntry(long word, long deadline) {
        return !Word.has(word, Word.SUBMITTED) && !Word.isPostponedBy(word, deadline);
    }

    private static long armed(long word, long deadline) {
        return Word.withDeadline(word, deadline) & ~Word.UNSEEN;
    }

    /** Makes it idle. */
    final long disarm() {
        while (true) {
            long before = word();
            if (!Word.isPending(before) || replace(before, before & (Word.SUBMITTED | Word.CHANGING_PERIOD))) {
                return before;
            }
        }
    }

    final void set(long flag) {
        long before = word();
        while (!replace(before, (before & ~Word.UNSEEN) | flag)) {
            before = word();
        }
    }

    final long clear(long flags) {
        long before = word();
        while (Word.has(before, flags) && !replace(before, before & ~flags)) {
            before = word();
        }
        return before;
    }

    /** Joins an activation that waits, if one does. It writes, so that the caller's earlier writes reach that run. */
    final boolean tryJoinActivation() {
        for (long before = word(); Word.has(before, Word.MANUAL); before = word()) {
            if (replace(before, before)) {
                return true;
            }
        }
        return false;
    }

    /** Lets readiness wait to run, if the event is added. */
    final long markReady() {
        while (true) {
            long before = word();
            if (!Word.isAdded(before) || Word.has(before, Word.READY) || replace(before, before | Word.READY)) {
                return before;
            }
        }
    }

    /** Ends the add, but not a manual activation. */
    final void endAdd() {
        long before = word();
        while (!replace(before, Word.withDeadline(before, Word.NOT_ADDED) & ~Word.READY)) {
            before = word();
        }
    }

    /** Changes the deadline, unless an add or a cancel has come or is on its way. Returns whether it has. */
    final boolean replaceDeadline(long expected, long deadline) {
        while (true) {
            long before = word();
            if (Word.deadline(before) != expected || Word.has(before, Word.CHANGING_PERIOD)) {
                return false;
            }
            if (replace(before, Word.withDeadline(before, deadline))) {
                return true;
            }
        }
    }
}
