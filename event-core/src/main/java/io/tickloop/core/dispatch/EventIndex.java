package io.tickloop.core.dispatch;

import io.tickloop.core.event.Activation;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.Details;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Backoff;
import io.tickloop.core.support.Reasons;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Brings the loop's structures in line with an event's state word: the timer queue, the run queues, the sources of
 * watchers and the counts. It belongs to the loop's thread.
 *
 * <p>When memory runs out, a method here either throws before the word has changed, or keeps the event for another try.
 */
public final class EventIndex {
    private final Levels levels;
    private final PendingCounts counts;
    private final Backoff backoff;

    private @Nullable CoreEvent firstToRevisit;
    private boolean revisitFailed;

    EventIndex(Levels levels, PendingCounts counts, Backoff backoff) {
        this.levels = levels;
        this.counts = counts;
        this.backoff = backoff;
    }

    // ---- Following the word.

    /** Catches up with any change. If it runs out of memory, it has to be repeated. */
    void update(CoreEvent event) {
        update(event, event.word());
    }

    /** Does the same, given the word as the caller has just seen it. */
    void update(CoreEvent event, long word) {
        long latest = updateAllButTimer(event, word);
        levelOf(event).timers.file(event, latest, event.details().commonDuration);
    }

    /** Follows the claim of a one-shot that is in no queue any more. */
    void noteOver(CoreEvent event) {
        count(event, 0);
    }

    /** Catches up with any change, now or else in a later turn. */
    public void updateOrRetry(CoreEvent event) {
        try {
            update(event);
        } catch (OutOfMemoryError error) {
            retryLater(event, error);
        }
    }

    void retryLater(CoreEvent event, OutOfMemoryError error) {
        backoff.note(error);
        if (!event.details().shared) {
            revisitFailed = true;
            revisitSoon(event);
        } else if (StateWord.isAdded(event.word())) {
            event.submitAgain(); // A plain timer has no room for a link. One that is cancelled may as well stay filed.
        }
    }

    /** Has the next turn catch up with an event that has details of its own. It needs no memory and calls nothing. */
    public void revisitSoon(CoreEvent event) {
        Details details = event.details();
        if (!details.toRevisit) {
            details.toRevisit = true;
            details.nextToRevisit = firstToRevisit;
            firstToRevisit = event;
        }
    }

    boolean hasEventsToRevisit() {
        return firstToRevisit != null;
    }

    boolean mayRevisitNow() {
        return firstToRevisit != null && !(revisitFailed && backoff.isPausing());
    }

    /** Catches up with those events until one fails, and returns whether it tried any. */
    boolean revisit() {
        if (!mayRevisitNow()) {
            return false;
        }
        revisitFailed = false;
        for (CoreEvent event = firstToRevisit; event != null && !revisitFailed; event = firstToRevisit) {
            Details details = event.details();
            firstToRevisit = details.nextToRevisit;
            details.nextToRevisit = null;
            details.toRevisit = false;
            updateOrRetry(event);
        }
        return true;
    }

    void close() {
        firstToRevisit = null;
    }

    private long updateAllButTimer(CoreEvent event, long seen) {
        long word = seen;
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.syncRegistration();
            word = event.word();
        }
        if (!StateWord.has(word, StateWord.REASONS)) {
            leaveRunQueues(event);
        }
        count(event, word);
        return word;
    }

    private void count(CoreEvent event, long word) {
        Details details = event.details();
        byte pendingAs = details.daemon ? PendingCounts.DAEMON : PendingCounts.KEEPS_RUNNING;
        byte countAs = StateWord.isPending(word) ? pendingAs : PendingCounts.NOT_PENDING;
        if (countAs != event.countedAs) {
            counts.change(details.kind, event.countedAs, countAs);
            event.countedAs = countAs;
        }
    }

    /** The event's level. If it has been cancelled and given another priority, it first leaves the old one. */
    Level levelOf(CoreEvent event) {
        int priority = event.details().priority;
        if (priority != event.level()) {
            // The level was made before the option was set, perhaps by another thread just now.
            VarHandle.acquireFence();
            if (waitsToRun(event) && StateWord.has(event.word(), StateWord.REASONS)) {
                return levels.of(event.level());
            }
            leaveRunQueues(event);
            if (event.isQueued()) {
                levels.of(event.level()).timers.remove(event);
            }
            event.noteLevel(priority);
        }
        return levels.of(priority);
    }

    // ---- An add on the loop's thread, in two halves around the change of the word.

    /** Files the event under its new deadline, unless its old entry will do. This is the half that may fail. */
    void beforeAdd(CoreEvent event, long deadline, long addOrder) {
        Level expiring = levels.expiring();
        if (expiring != null) {
            expiring.timers.finishExpiryIfDue(deadline);
        }
        long word = event.word();
        long commonDuration = event.details().commonDuration;
        boolean keepsOldEntry = isInStep(word)
                && commonDuration == Details.NONE
                && (StateWord.isPostponedBy(word, deadline) || event.isFiledBefore(deadline));
        if (!keepsOldEntry) {
            levelOf(event).timers.fileAt(event, deadline, addOrder, commonDuration);
        }
    }

    /** Does the rest, given the word from before the add. */
    void afterAdd(CoreEvent event, long before) {
        if (!isInStep(before)) {
            try {
                updateAllButTimer(event, event.word());
            } catch (OutOfMemoryError error) {
                retryLater(event, error);
            }
        }
    }

    /** Whether the loop has the event as added, and not yet due. */
    private static boolean isInStep(long word) {
        return StateWord.isAdded(word) && !StateWord.has(word, StateWord.DUE | StateWord.SUBMITTED);
    }

    // ---- Waiting to run. Each of these throws before it changes anything.

    /** Activates an event on the loop's thread. */
    void activate(CoreEvent event) {
        Details details = event.details();
        if (!StateWord.has(event.word(), StateWord.REASONS)) {
            leaveRunQueues(event); // Another thread has cancelled it, and the loop has not heard yet.
        }
        placeActivation(event);
        if (details.activation != null) {
            details.activation = null;
        }
        event.set(StateWord.MANUAL);
        count(event, event.word());
    }

    /** Gives an activation from the inbox its place. If that runs out of memory, it can be repeated. */
    @SuppressWarnings("ReferenceEquality")
    void arrive(Activation activation) {
        CoreEvent event = activation.event;
        Activation latest = event.details().activation;
        if (latest != null && latest != activation) {
            return; // Cancelled and activated again since, so that one holds the place.
        }
        if (Activation.isAwaitedBy(event, event.word())) {
            leaveRunQueues(event);
        }
        if (StateWord.has(event.word(), StateWord.MANUAL)) {
            placeActivation(event);
        }
        if (latest != null) {
            event.details().forgetActivation(activation);
        }
    }

    /** Gives a manual activation its place, unless it has one. */
    private void placeActivation(CoreEvent event) {
        Details details = event.details();
        if (details.activationIndex == Details.NO_INDEX) {
            details.activationIndex = levels.add(levelOf(event).runQueues, RunQueues.ACTIVATIONS, event);
        }
        count(event, event.word());
    }

    /** Lets a timeout wait to run, unless the word is no longer the one that was found due. */
    public boolean timeOut(CoreEvent event, long word) {
        RunQueues queues = levelOf(event).runQueues;
        queues.queue(RunQueues.TIMEOUTS).reserve();
        if (!event.markDue(word)) {
            return false;
        }
        enter(event, queues, RunQueues.TIMEOUTS);
        return true;
    }

    /** Lets a channel or a signal wait to run with these {@link Reasons}, if it is still added. */
    public void trigger(WatcherEvent<?> event, int reasons) {
        trigger(event, reasons, RunQueues.READINESS);
    }

    /** Lets an idle callback wait to run, if it is still added. */
    public void triggerIdle(WatcherEvent<?> event) {
        trigger(event, 0, RunQueues.IDLE);
    }

    private void trigger(WatcherEvent<?> event, int reasons, int queue) {
        RunQueues queues = levelOf(event).runQueues;
        queues.queue(queue).reserve();
        long before = event.markReady();
        if (StateWord.isAdded(before)) {
            event.readiness = (byte) (StateWord.has(before, StateWord.READY) ? event.readiness | reasons : reasons);
            enter(event, queues, queue);
        }
    }

    private void enter(CoreEvent event, RunQueues queues, int queue) {
        if (!event.isInRunQueue()) {
            event.noteInRunQueue(queue, levels.add(queues, queue, event));
        }
    }

    private static boolean waitsToRun(CoreEvent event) {
        return event.isInRunQueue() || event.details().activationIndex != Details.NO_INDEX;
    }

    /** An event can have two places, one of them for a manual activation. It runs from whichever comes first. */
    void leaveRunQueues(CoreEvent event) {
        if (event.isInRunQueue()) {
            levels.remove(event.level(), event.runQueue(), event.runQueueIndex());
            event.noteOutOfRunQueue();
        }
        Details details = event.details();
        if (details.activationIndex != Details.NO_INDEX) {
            levels.remove(event.level(), RunQueues.ACTIVATIONS, details.activationIndex);
            details.activationIndex = Details.NO_INDEX;
        }
    }
}
