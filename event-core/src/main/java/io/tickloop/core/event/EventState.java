package io.tickloop.core.event;

import static io.tickloop.core.event.StateWord.CHANGING_PERIOD;
import static io.tickloop.core.event.StateWord.DUE;
import static io.tickloop.core.event.StateWord.NOT_ADDED;
import static io.tickloop.core.event.StateWord.READY;
import static io.tickloop.core.event.StateWord.REARMING;
import static io.tickloop.core.event.StateWord.REASONS;
import static io.tickloop.core.event.StateWord.SUBMITTED;

import io.tickloop.spi.TimerNode;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * What all threads share of an event: one {@link StateWord} that is the truth about it, changed only by
 * compare-and-set.
 *
 * <p>The loop's timer queue, run queues and watches are an index of these words that may lag behind. They belong to the
 * loop's thread, which checks the word before it acts on them. Another thread that makes them lag sets {@code
 * SUBMITTED} in the same step, and then puts the event in the inbox unless the flag was set already. The loop clears
 * the flag before it reads the word, so no change is missed and an event is in the inbox once at most.
 *
 * <p>How each race ends:
 *
 * <ul>
 *   <li><b>Cancel or add against expiry.</b> The loop sets {@code DUE}, and later {@linkplain #claim claims} the run. A
 *       cancel or add before the claim clears {@code DUE} and returns true. One after it finds a one-shot idle.
 *   <li><b>Postponing against expiry.</b> A later deadline is not submitted: the old entry comes out of the timer queue
 *       first and is filed again. {@link #markDue} fails if the word has changed since the loop compared it with the
 *       time.
 *   <li><b>Two adds.</b> The later compare-and-set wins. A period does not fit the word, so see {@link #armWithPeriod}.
 *   <li><b>Add against re-arming.</b> The claim leaves {@code REARMING}, which only the loop writes, and {@link #rearm}
 *       replaces only that. So any add or cancel in between wins.
 * </ul>
 *
 * <p>Methods that change the word return what it was before.
 */
public abstract class EventState extends TimerNode {
    /**
     * Until the optimising JIT has compiled its caller, each use of a VarHandle runs a chain of the JDK's methods, whose
     * profile counters all threads fight over. An updater's chain is far shorter, which a new JVM's lateness shows.
     */
    private static final AtomicLongFieldUpdater<EventState> WORD =
            AtomicLongFieldUpdater.newUpdater(EventState.class, "word");

    private volatile long word;

    /**
     * The last add's place among equal deadlines. It is written just after the word, with no fence: a loop that sees
     * the old number is overlapping that add, so either order is right, and it looks again when the entry comes out.
     */
    private long addOrder;

    public final long word() {
        return word;
    }

    public final long addOrder() {
        return addOrder;
    }

    public final void setAddOrder(long addOrder) {
        this.addOrder = addOrder;
    }

    /** Whether a run leaves the event added. */
    protected abstract boolean survivesRun();

    abstract void setPeriod(long period);

    /** Whether the only reason in this word is an activation that has not come to its place yet. */
    abstract boolean awaitsActivation(long word);

    // ---- Any thread. The parameter "submit" is SUBMITTED off the loop's thread, and zero on it.

    /** Arms an event that no other thread knows of yet. The offer to the inbox publishes it. */
    final void armNew(long deadline) {
        WORD.lazySet(this, StateWord.withDeadline(SUBMITTED, deadline));
    }

    final long arm(long deadline, long submit) {
        return arm(deadline, submit, 0);
    }

    /**
     * Sets the deadline and the period as one. The add that gets {@code CHANGING_PERIOD} writes the period, and clears
     * the flag along with setting its deadline. An add that overlaps it does not wait: it takes effect without its
     * period, and counts as having come just before the owner's, which replaces it whole.
     */
    final long armWithPeriod(long deadline, long period, long submit) {
        while (true) {
            long before = word;
            if (StateWord.has(before, CHANGING_PERIOD)) {
                if (replace(before, armed(before, deadline, submit))) {
                    return before;
                }
            } else if (replace(before, before | CHANGING_PERIOD)) {
                setPeriod(period);
                return arm(deadline, submit, CHANGING_PERIOD);
            }
        }
    }

    private long arm(long deadline, long submit, long release) {
        while (true) {
            long before = word;
            if (replace(before, armed(before, deadline, submit) & ~release)) {
                return before;
            }
        }
    }

    private static long armed(long before, long deadline, long submit) {
        long after = StateWord.withDeadline(before, deadline) & ~DUE;
        return StateWord.isPostponedBy(before, deadline) ? after : after | submit;
    }

    final long disarm(long submit) {
        while (true) {
            long before = word;
            if (!StateWord.isPending(before) || replace(before, (before & (SUBMITTED | CHANGING_PERIOD)) | submit)) {
                return before;
            }
        }
    }

    public final long set(long flag) {
        long before = word;
        while (!replace(before, before | flag)) {
            before = word;
        }
        return before;
    }

    /** Joins an activation that waits, if one does. It writes, so that the caller's earlier writes reach that run. */
    final boolean tryJoinActivation() {
        long before = word;
        while (StateWord.has(before, StateWord.MANUAL)) {
            if (replace(before, before)) {
                return true;
            }
            before = word;
        }
        return false;
    }

    // ---- The loop's thread.

    /** Moves the deadline later if that is all that an add has to do, and returns whether it was. */
    final boolean tryPostpone(long deadline, long newOrder) {
        long before = word;
        if (StateWord.isPostponedBy(before, deadline) && replace(before, StateWord.withDeadline(before, deadline))) {
            addOrder = newOrder; // Not through a method, since this path has reserved no stack.
            return true;
        }
        return false;
    }

    public final long clear(long flag) {
        long before = word;
        while (!replace(before, before & ~flag)) {
            before = word;
        }
        return before;
    }

    /** Lets a timeout wait to run, unless the word is no longer the one that was found due. */
    public final boolean markDue(long expected) {
        return replace(expected, expected | DUE);
    }

    /** Lets readiness wait to run, in place of any timeout, if the event is added. */
    public final long markReady() {
        while (true) {
            long before = word;
            if (!StateWord.isAdded(before)
                    || StateWord.has(before, READY)
                    || replace(before, (before | READY) & ~DUE)) {
                return before;
            }
        }
    }

    /** Ends the add, but not a manual activation. */
    protected final void endAdd() {
        long before = word;
        while (!replace(before, StateWord.withDeadline(before, NOT_ADDED) & ~(DUE | READY))) {
            before = word;
        }
    }

    /** Changes the deadline, unless an add or a cancel has come or is on its way. */
    final boolean replaceDeadline(long expected, long deadline) {
        while (true) {
            long before = word;
            if (StateWord.deadline(before) != expected || StateWord.has(before, CHANGING_PERIOD)) {
                return false;
            }
            if (replace(before, StateWord.withDeadline(before, deadline))) {
                return true;
            }
        }
    }

    /** Takes the run of a one-shot that was found due with this word, in place of {@link #markDue} and a claim. */
    public boolean claimDue(long expected) {
        return replace(expected, 0);
    }

    /** Notes that the loop has come to it in the inbox, and returns the word to act on. */
    public long leaveInbox() {
        return clear(SUBMITTED);
    }

    /** Makes it idle with no atomic step, for an event whose races are settled elsewhere. */
    protected final void reset() {
        WORD.lazySet(this, 0);
    }

    /** Takes the reasons to run. If the result has any, the callback must run: no cancel can stop it any more. */
    public final long claim() {
        while (true) {
            long before = word;
            if (!StateWord.has(before, REASONS)) {
                return before;
            }
            if (awaitsActivation(before)) {
                return before & ~REASONS;
            }
            long deadline = StateWord.isAdded(before) && survivesRun() ? REARMING : NOT_ADDED;
            if (replace(before, StateWord.withDeadline(before, deadline) & ~REASONS)) {
                return before;
            }
        }
    }

    /** Sets the next deadline after a claim, unless an add or a cancel has come or is on its way. */
    public final boolean rearm(long deadline) {
        return replaceDeadline(REARMING, deadline);
    }

    private boolean replace(long expected, long next) {
        return WORD.compareAndSet(this, expected, next);
    }
}
