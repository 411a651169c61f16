package io.tickloop.core;

import io.tickloop.MissedTicks;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.monitor.Monitor;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Reasons;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each event where its word says: in the timer queue, in the queues of what waits to run, with its source, and in
 * the counts. The calls of users take the loop's lock here, and all other methods need it.
 */
final class EventIndex {
    /** Any deadline fits an int in units of this many bits, which are a quarter of a second. */
    private static final int COARSE_BITS = 28;

    private final Engine engine;
    private final Levels levels;
    private final LoopLock lock;
    private final Monitor monitor;
    private final PendingCounts counts;

    EventIndex(Engine engine, Levels levels) {
        this.engine = engine;
        this.levels = levels;
        this.lock = engine.lock;
        this.monitor = engine.monitor;
        this.counts = engine.counts;
    }

    // ---- The calls of users. Each allocates before it changes the word.

    /** An add on the loop's thread. It returns the word from before. */
    long add(CoreEvent event, long deadline, long period) {
        lock.lockOnLoop();
        try {
            long order = engine.sequence.nextOnLoop();
            long seen = event.word();
            if (!isInStep(seen) || !keepsEntry(event, seen, deadline)) {
                levels.reserveRetry();
                file(event, deadline, order);
            }
            long before = event.arm(deadline, period, null);
            event.addOrder = order;
            if (!isInStep(before) && event instanceof WatcherEvent<?> watcher) {
                attach(watcher);
            }
            count(event, event.word());
            return before;
        } finally {
            lock.unlock();
        }
    }

    /** Whether the loop has the event as added. */
    private static boolean isInStep(long word) {
        return Word.isAdded(word) && !Word.has(word, Word.SUBMITTED | Word.UNSEEN);
    }

    /** Whether its entry is known to come out by the new deadline. One of a common timeout is as cheap to move. */
    private static boolean keepsEntry(CoreEvent event, long word, long deadline) {
        return event.options.commonDuration == Options.NONE
                && (Word.isPostponedBy(word, deadline)
                        || (event.isQueued() && event.coarseFiledAt < (int) (deadline >>> COARSE_BITS)));
    }

    private void attach(WatcherEvent<?> watcher) {
        try {
            watcher.syncSource();
        } catch (OutOfMemoryError full) {
            levels.retryLater(watcher);
        }
    }

    /** Cancels under the lock, on any thread, and returns whether the event was pending. */
    boolean cancel(CoreEvent event) {
        lock.lock();
        try {
            if (event instanceof WatcherEvent) {
                levels.reserveRetry();
            }
            if (!Word.isPending(event.disarm()) || engine.lifecycle.isClosed()) {
                return false;
            }
            levels.followOrRetry(event);
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Activates, on the loop's thread, an event that has options of its own and no activation that waits. */
    void activate(CoreEvent event) {
        lock.lockOnLoop();
        try {
            Options options = event.options;
            leaveManualPlace(options); // Another thread may have cancelled it, and the loop not have heard yet.
            Level level = levelOf(event);
            options.manualPlace = level.addOwn(event);
            level.ownActivations++;
            if (options.activation != null) {
                options.activation = null;
            }
            event.set(Word.MANUAL);
            count(event, event.word());
        } finally {
            lock.unlock();
        }
    }

    // ---- Following the word.

    void follow(CoreEvent event) {
        if (event instanceof WatcherEvent<?> watcher) {
            watcher.syncSource();
        }
        long word = event.word();
        if (!event.options.shared) {
            leavePlaces(event.options, word);
        }
        count(event, word);
        if (Word.isAdded(word)) {
            file(event, Word.deadline(word), event.addOrder);
        } else {
            unfile(event);
        }
    }

    /** Does the same for a plain timer of which the loop has no trace yet. */
    void fileNew(CoreEvent timer, long word) {
        levels.standard.timers.file(timer, Word.deadline(word), timer.addOrder, Options.NONE);
        timer.coarseFiledAt = (int) (Word.deadline(word) >>> COARSE_BITS);
        timer.countedAs = PendingCounts.KEEPS_RUNNING;
        counts.addTimers(1);
    }

    void file(CoreEvent event, long deadline, long order) {
        long time = deadline;
        if (event instanceof WatcherEvent<?> watcher) {
            time = Math.min(deadline, watcher.restsUntil());
            if (time >= Word.NEVER) {
                unfile(event); // Its source has it.
                return;
            }
        }
        levelOf(event).timers.file(event, time, order, time == deadline ? event.options.commonDuration : Options.NONE);
        event.coarseFiledAt = (int) (time >>> COARSE_BITS);
    }

    private static void unfile(CoreEvent event) {
        if (event.isQueued()) {
            event.options.keptIn.timers.remove(event);
        }
    }

    /** The event's level. If it has been cancelled and given another priority, it first leaves the old one. */
    @SuppressWarnings("ReferenceEquality")
    private static Level levelOf(CoreEvent event) {
        Options options = event.options;
        Level level = options.level;
        if (level != options.keptIn) {
            leavePlaces(options, options.activation == null ? event.word() : event.word() & ~Word.MANUAL);
            if (options.readyPlace == Options.NO_PLACE && options.manualPlace == Options.NO_PLACE) {
                unfile(event);
                options.keptIn = level;
            }
        }
        return options.keptIn;
    }

    /** An event can have two places to run from. It gives up each whose reason is not in the word. */
    private static void leavePlaces(Options options, long word) {
        if (options.readyPlace != Options.NO_PLACE && !Word.has(word, Word.READY)) {
            options.keptIn.triggered(options.kind).erase(options.readyPlace);
            options.readyPlace = Options.NO_PLACE;
        }
        if (!Word.has(word, Word.MANUAL)) {
            leaveManualPlace(options);
        }
    }

    private static void leaveManualPlace(Options options) {
        if (options.manualPlace != Options.NO_PLACE) {
            options.keptIn.own.erase(options.manualPlace);
            options.keptIn.ownActivations--;
            options.manualPlace = Options.NO_PLACE;
        }
    }

    void count(CoreEvent event, long word) {
        Options options = event.options;
        byte countAs = PendingCounts.NOT_PENDING;
        if (Word.isPending(word)) {
            countAs = options.daemon ? PendingCounts.DAEMON : PendingCounts.KEEPS_RUNNING;
            if (options.kind == EventKind.IO && Word.isAdded(word) && Word.deadline(word) < Word.NEVER) {
                countAs |= PendingCounts.IO_TIMEOUT;
            }
        }
        if (countAs != event.countedAs) {
            counts.change(options.kind, event.countedAs, countAs);
            event.countedAs = countAs;
        }
    }

    // ---- Waiting to run.

    /** Lets a watcher wait to run with these {@link Reasons}, if it is still added. It allocates first. */
    void trigger(WatcherEvent<?> watcher, int reasons) {
        Options options = watcher.options;
        if (options.readyPlace == Options.NO_PLACE) {
            options.readyPlace = levelOf(watcher).addTriggered(watcher);
        }
        long before = watcher.markReady();
        if (Word.isAdded(before)) {
            watcher.readiness = (byte) (Word.has(before, Word.READY) ? watcher.readiness | reasons : reasons);
        } else {
            leavePlaces(options, before);
        }
    }

    /** Gives a watcher that has no deadline one that has come. Returns false if the word is no longer this one. */
    boolean makeDue(WatcherEvent<?> watcher, long word, long time) {
        if (Word.deadline(word) < Word.NEVER) {
            return true;
        }
        long order = engine.sequence.nextOnLoop();
        file(watcher, time, order);
        if (!watcher.replace(word, Word.withDeadline(word, time))) {
            return false;
        }
        watcher.addOrder = order;
        return true;
    }

    /** Removes the first entry of a source if it stands for an event that has no reason to run from there. */
    @SuppressWarnings("ReferenceEquality")
    boolean dropIfStale(Object first, Fifo source) {
        if (first instanceof Activation activation && activation.isStale()) {
            activation.end();
            source.removeFirst();
            return true;
        }
        if (first instanceof CoreEvent event) {
            Options options = event.options;
            long word = event.word();
            leavePlaces(options, options.activation == null ? word : word & ~Word.MANUAL);
            return (source == options.keptIn.own ? options.manualPlace : options.readyPlace) == Options.NO_PLACE;
        }
        return false;
    }

    // ---- Running.

    /**
     * Claims from the place of an activation, which is null if a callback made it. The monitor keeps another thread
     * from activating the event anew meanwhile: that run belongs behind the thread's earlier tasks, and not here.
     */
    int claimActivated(CoreEvent event, @Nullable Activation activation, long now) {
        synchronized (event.ownOptions()) {
            boolean inPlace = activation == null ? event.options.activation == null : !activation.isStale();
            return event.claim(now, inPlace ? Word.READY | Word.MANUAL : Word.READY);
        }
    }

    /** Takes all the event's reasons to run, wherever it was found, and re-arms it if it is persistent. */
    int claim(CoreEvent event, long now, long anyOfFlags) {
        while (true) {
            long before = event.word();
            boolean timedOut = hasTimedOut(event, before);
            if (!timedOut && !Word.has(before, anyOfFlags)) {
                follow(event);
                return Timed.NO_RUN;
            }
            if (!event.options.shared) {
                levels.reserveRetry();
            }
            boolean staysAdded = Word.isAdded(before) && event.survivesRun();
            if (staysAdded && Word.has(before, Word.SUBMITTED)) {
                event.takeIn(); // With the flag left set, the word would not show a new period.
                before &= ~Word.SUBMITTED;
            }
            boolean claimed = staysAdded ? claimAndRearm(event, before, timedOut) : claimAndEnd(event, before);
            if (claimed) {
                event.running = true;
                if (timedOut) {
                    monitor.timedOut(Word.deadline(before), now);
                }
                int reasons = (timedOut ? Reasons.TIMEOUT : 0) | (Word.has(before, Word.MANUAL) ? Reasons.MANUAL : 0);
                return event instanceof WatcherEvent<?> watcher ? watcher.noteClaim(before, reasons) : reasons;
            }
        }
    }

    /** Readiness beats the timeout, and so does a change to a channel's event that no poll has taken into account. */
    private static boolean hasTimedOut(CoreEvent event, long word) {
        Options options = event.options;
        long beaten = Word.READY | (options.kind == EventKind.IO ? Word.SUBMITTED : 0);
        return Word.isAdded(word)
                && options.keptIn.timers.isListed(Word.deadline(word), event.addOrder)
                && !Word.has(word, beaten);
    }

    private boolean claimAndEnd(CoreEvent event, long before) {
        if (!event.replace(before, before & (Word.SUBMITTED | Word.CHANGING_PERIOD))) {
            return false;
        }
        if (event.options.shared && !event.isQueued()) {
            count(event, 0); // All that there is to follow for a plain timer.
        } else {
            levels.followOrRetry(event);
        }
        return true;
    }

    private boolean claimAndRearm(CoreEvent event, long before, boolean timedOut) {
        Options options = event.options;
        long next = nextDeadline(options, before, timedOut);
        long order = options.period == Options.NONE ? event.addOrder : engine.sequence.nextOnLoop();
        if (!event.isQueued() || !keepsEntry(event, before, next)) {
            file(event, next, order);
        }
        long after = Word.withDeadline(before & Word.CHANGING_PERIOD, next);
        if (!event.replace(before, after)) {
            follow(event);
            return false;
        }
        event.addOrder = order;
        leavePlaces(options, after);
        count(event, after);
        return true;
    }

    private long nextDeadline(Options options, long word, boolean timedOut) {
        if (Word.has(word, Word.CHANGING_PERIOD)) {
            return Word.NEVER; // The add that has set the flag is about to set a deadline.
        }
        long period = options.period;
        if (period == Options.NONE) {
            return timedOut ? Word.NEVER : Word.deadline(word);
        }
        long now = engine.clock.read();
        long next = LoopClock.after(timedOut ? Word.deadline(word) : now, period);
        if (next >= now || options.missedTicks == MissedTicks.CATCH_UP) {
            return next;
        }
        return options.missedTicks == MissedTicks.SKIP ? LoopClock.after(now, period) : now;
    }
}
