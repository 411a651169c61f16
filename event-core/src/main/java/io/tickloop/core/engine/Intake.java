package io.tickloop.core.engine;

import static java.util.Objects.requireNonNull;

/**
 * Takes what other threads submitted out of the inbox. Changes of events are filed at once, and what needs a place
 * among the tasks goes on to the {@link Lobby}. It belongs to the loop's thread.
 */
public final class Intake {
    /** The bound of one step. Taking in costs far less than a callback, so this is above a batch's default. */
    private static final int ENTRIES_PER_STEP = 8192;

    private final Inbox inbox;
    private final Lobby lobby;
    private final EventIndex index;
    private final Timers timers;
    private final int batchLimit;

    private boolean behind;
    private boolean sawCancel;
    private boolean sawWatcher;

    public Intake(Inbox inbox, Lobby lobby, EventIndex index, Timers timers, int batchLimit) {
        this.inbox = inbox;
        this.lobby = lobby;
        this.index = index;
        this.timers = timers;
        this.batchLimit = batchLimit;
    }

    /**
     * Takes in what has been submitted so far, up to a bound. It does not go on to what arrives meanwhile: following a
     * producer entry by entry would have the two fight over every cache line.
     */
    public void takeSome() {
        long waiting = inbox.untaken();
        // A turn has two such steps. Filing timers faster than they can fire would only push them out of the cache.
        long steps = Math.min(waiting, timers.areBehind() ? batchLimit / 2 + 1 : ENTRIES_PER_STEP);
        sawWatcher = false;
        int taken = 0;
        for (; taken < steps; taken++) {
            Object entry = inbox.pollIfThere();
            if (entry == null) {
                break;
            }
            take(entry);
        }
        behind = taken < waiting;
        lobby.admitSome();
        inbox.publishProgress(lobby.submittedWhileRunning());
    }

    /** Takes in all that has been submitted so far, as having come before the run. */
    public void takeAll() {
        for (long left = inbox.untaken(); left > 0; left--) {
            take(requireNonNull(inbox.poll()));
        }
        lobby.inherit();
        behind = false;
        sawCancel = false;
    }

    /** The last look, once the base refuses new work: it accepts the tasks, and drops everything else. */
    public void takeLastTasks() {
        for (Object entry = inbox.poll(); entry != null; entry = inbox.poll()) {
            if (entry instanceof SubmittedTask) {
                take(entry);
            }
        }
    }

    private void take(Object entry) {
        if (entry instanceof CoreEvent event) {
            sawCancel |= !StateWord.isAdded(event.clear(StateWord.SUBMITTED));
            sawWatcher |= event instanceof WatcherEvent;
            index.update(event);
        } else if (entry instanceof SubmittedTask submitted) {
            Runnable task = submitted.take();
            if (task != null) {
                lobby.add(task);
            }
        } else if (entry instanceof Activation activation && activation.isAmongTasks()) {
            lobby.add(activation);
        } else {
            ((Command) entry).apply();
        }
    }

    public boolean isEmpty() {
        return lobby.size() == 0 && inbox.isEmpty();
    }

    /** Whether the last step left entries that were there when it began. */
    public boolean isBehind() {
        return behind || lobby.size() > 0;
    }

    /** Whether the last step took in a change of a watcher. */
    public boolean sawWatcher() {
        return sawWatcher;
    }

    /** Whether other threads have cancelled anything since the last call. */
    public boolean takeSawCancel() {
        boolean saw = sawCancel;
        sawCancel = false;
        return saw;
    }
}
