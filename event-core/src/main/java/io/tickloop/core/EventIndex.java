package io.tickloop.core;

/**
 * Brings the loop's structures in line with an event's state word: the timer queue, the active queues, the sources of
 * watchers and the census. It belongs to the loop's thread.
 */
final class EventIndex {
    private final Timers timers;
    private final ActiveQueues active;
    private final Census census;

    EventIndex(Timers timers, ActiveQueues active, Census census) {
        this.timers = timers;
        this.active = active;
        this.census = census;
    }

    /** Catches up with any change. The other methods are short cuts for changes that are known. */
    void update(CoreEvent event) {
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.follow();
        }
        long word = event.word();
        timers.file(event, word, event.details().commonDuration);
        if (!Word.has(word, Word.REASONS)) {
            active.remove(event);
        }
        census.count(event, word);
    }

    /** Follows an add on the loop's thread, given the word from before it. */
    void added(CoreEvent event, long before, long deadline) {
        long commonDuration = event.details().commonDuration;
        if (!Word.isAdded(before) || Word.has(before, Word.DUE | Word.SUBMITTED)) {
            update(event);
        } else if (commonDuration != Details.NONE
                || !(Word.isPostponedBy(before, deadline) || event.isFiledBefore(deadline))) {
            timers.file(event, event.word(), commonDuration);
        }
    }

    /** Follows an activation. */
    void activated(CoreEvent event) {
        active.add(event);
        census.count(event, event.word());
    }

    /** Lets a watcher run for what it watches, if it is still added. */
    void trigger(WatcherEvent<?> event, int reasons) {
        long before = event.markReady();
        if (Word.isAdded(before)) {
            event.readiness = Word.has(before, Word.READY) ? event.readiness | reasons : reasons;
            active.add(event);
        }
    }
}
