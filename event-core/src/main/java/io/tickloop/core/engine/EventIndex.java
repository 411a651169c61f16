package io.tickloop.core.engine;

/**
 * Brings the loop's structures in line with an event's state word: the timer queue, the active queues, the sources of
 * watchers and the counts. It belongs to the loop's thread.
 */
public final class EventIndex {
    private final Timers timers;
    private final ActiveQueues active;
    private final PendingCounts counts;

    public EventIndex(Timers timers, ActiveQueues active, PendingCounts counts) {
        this.timers = timers;
        this.active = active;
        this.counts = counts;
    }

    /** Catches up with any change. The other methods are short cuts for changes that are known. */
    void update(CoreEvent event) {
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.syncRegistration();
        }
        long word = event.word();
        timers.file(event, word, event.details().commonDuration);
        if (!StateWord.has(word, StateWord.REASONS)) {
            active.remove(event);
        }
        counts.count(event, word);
    }

    /** Follows an add on the loop's thread, given the word from before it. */
    void added(CoreEvent event, long before, long deadline) {
        long commonDuration = event.details().commonDuration;
        if (!StateWord.isAdded(before) || StateWord.has(before, StateWord.DUE | StateWord.SUBMITTED)) {
            update(event);
        } else if (commonDuration != Details.NONE
                || !(StateWord.isPostponedBy(before, deadline) || event.isFiledBefore(deadline))) {
            timers.file(event, event.word(), commonDuration);
        }
    }

    /** Follows an activation. */
    void activated(CoreEvent event) {
        active.add(event);
        counts.count(event, event.word());
    }

    /** Lets a watcher run for what it watches, if it is still added. */
    public void trigger(WatcherEvent<?> event, int reasons) {
        long before = event.markReady();
        if (StateWord.isAdded(before)) {
            event.readiness = StateWord.has(before, StateWord.READY) ? event.readiness | reasons : reasons;
            active.add(event);
        }
    }
}
