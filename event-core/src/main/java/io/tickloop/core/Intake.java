package io.tickloop.core;

import java.util.ArrayDeque;

/** Takes what other threads submitted out of the inbox, and applies it. It belongs to the loop's thread. */
final class Intake {
    /** The bound of one step. Filing a timer costs far less than a callback, so this is above a batch's default. */
    private static final int ENTRIES_PER_STEP = 8192;

    /** Up to this many batches of tasks are work in progress. More are being starved, and count as still submitted. */
    private static final int BATCHES_IN_PROGRESS = 4;

    private final Inbox inbox;
    private final EventIndex index;
    private final ActiveQueues active;
    private final Timers timers;
    private final int batchLimit;

    /**
     * Tasks and activations from before the run. Timers from then must all be filed before the first one fires, to keep
     * their order, but these go on a batch at a time so that they do not shut out channels.
     */
    private ArrayDeque<Object> held = new ArrayDeque<>(0);

    private boolean behind;
    private boolean sawCancel;

    Intake(Inbox inbox, EventIndex index, ActiveQueues active, Timers timers, int batchLimit) {
        this.timers = timers;
        this.inbox = inbox;
        this.index = index;
        this.active = active;
        this.batchLimit = batchLimit;
    }

    /**
     * Takes in what has been submitted so far, up to a bound. It does not go on to what arrives meanwhile: following a
     * producer entry by entry would have the two fight over every cache line.
     */
    void takeSome() {
        long waiting = held.size() + inbox.untaken();
        // A turn has two such steps. Filing timers faster than they can fire would only push them out of the cache.
        int steps = (int) Math.min(waiting, timers.areBehind() ? batchLimit / 2 + 1 : ENTRIES_PER_STEP);
        int activations = 0;
        int step = 0;
        for (; step < steps && activations < batchLimit; step++) {
            Object entry = held.isEmpty() ? inbox.pollIfThere() : nextHeld();
            if (entry == null) {
                break;
            }
            if (entry instanceof CoreEvent event) {
                takeIn(event);
            } else {
                activate(entry);
                activations++;
            }
        }
        behind = step < waiting;
        publishProgress();
    }

    /** Whether the last look left entries that were there when it began. */
    boolean isBehind() {
        return behind || !held.isEmpty();
    }

    /** Files every change submitted so far, and holds the tasks and activations for {@link #takeSome}. */
    void takeAll() {
        for (int left = inbox.size(); left > 0; left--) {
            Object entry = inbox.poll();
            if (entry instanceof CoreEvent event) {
                takeIn(event);
            } else if (entry != null) {
                held.add(entry);
            }
        }
        behind = false;
        sawCancel = false;
    }

    private void publishProgress() {
        inbox.publishProgress((int) Math.max(0, active.tasks() - (long) BATCHES_IN_PROGRESS * batchLimit));
    }

    /** Gives all that is held its place. That may be this thread's own earlier work, which a new call must not pass. */
    void releaseHeld() {
        while (!held.isEmpty()) {
            activate(nextHeld());
        }
    }

    private Object nextHeld() {
        Object entry = held.remove();
        if (held.isEmpty()) {
            held = new ArrayDeque<>(0); // It never shrinks by itself.
        }
        return entry;
    }

    private void takeIn(CoreEvent event) {
        sawCancel |= !Word.isAdded(event.clear(Word.SUBMITTED));
        index.update(event);
    }

    private void activate(Object entry) {
        if (entry instanceof Command command) {
            command.apply();
        } else {
            acceptTask((SubmittedTask) entry);
        }
    }

    private void acceptTask(SubmittedTask submitted) {
        Runnable task = submitted.take();
        if (task != null) {
            active.addTask(task);
        }
    }

    boolean isEmpty() {
        return held.isEmpty() && inbox.isEmpty();
    }

    int held() {
        return held.size();
    }

    /** Whether other threads have cancelled anything since the last call. */
    boolean takeSawCancel() {
        boolean saw = sawCancel;
        sawCancel = false;
        return saw;
    }

    /** The last look, once the base refuses new work: it accepts the tasks, and drops everything else. */
    void takeLastTasks() {
        while (!isEmpty()) {
            if ((held.isEmpty() ? inbox.poll() : nextHeld()) instanceof SubmittedTask submitted) {
                acceptTask(submitted);
            }
        }
    }
}
