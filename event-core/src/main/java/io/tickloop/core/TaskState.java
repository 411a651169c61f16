package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What all threads share of an executor's task that has a future, and the loop's side of it. Its word holds its
 * deadline for good, and in place of an event's flags one of seven states and two marks. How each race ends:
 *
 * <ul>
 *   <li><b>Start against cancel or {@code shutdownNow}.</b> Whoever moves it on from {@code TIMED} or {@code QUEUED}
 *       has won.
 *   <li><b>Cancel against the end of a run.</b> A cancel only makes it {@code RUNNING_CANCELLED}. The runner sees that,
 *       and drops the result.
 *   <li><b>Cancel against the first intake.</b> As for an event, one that is {@code UNSEEN} need not tell the loop.
 *   <li><b>Submit against shutdown.</b> The shutdown marks it as {@code COUNTED}, or its submitter withdraws it.
 *       Whoever ends a task that has the mark tells the {@link Shutdown}.
 * </ul>
 */
abstract class TaskState extends Timed implements Task {
    /** It waits for its deadline. */
    static final long TIMED = 0;

    /** It waits for the loop's thread or for a worker. */
    static final long QUEUED = 1;

    static final long RUNNING = 2;

    // From here on the future is done.
    static final long RUNNING_CANCELLED = 3;
    static final long CANCELLED = 4;
    static final long SUCCEEDED = 5;
    static final long FAILED = 6;

    private static final long STATE = 7;
    private static final long UNSEEN = 1 << 3;
    private static final long COUNTED = 1 << 4;

    final LoopExecutor executor;

    /** The work, until the end of its last run puts the result or the failure in its place. */
    @Nullable
    Object content;

    /** Set while another thread than the loop's has the task or may run it. It changes before the state does. */
    @Nullable
    Handover handover;

    TaskState(LoopExecutor executor, Object work) {
        this.executor = executor;
        this.content = requireNonNull(work, "task");
    }

    /** Runs the user's code, and ends the run that has been claimed. It throws nothing. */
    abstract void runClaimed();

    /** Ends the run that has been claimed, without the user's code. */
    abstract void skip(Throwable refusal);

    /** Called once, when the future is done. A run that was cancelled may still be going on. */
    abstract void whenDone();

    static long state(long word) {
        return word & STATE;
    }

    private static long withState(long word, long state) {
        return (word & ~STATE) | state;
    }

    // ---- Submitting. Each call throws and changes nothing, or succeeds.

    /** For a task without a delay, which the caller goes on to queue. */
    final void prepareQueued(long deadline) {
        setOrder(executor.engine.sequence.next()); // For compareTo.
        initialise(Word.withDeadline(QUEUED, deadline));
    }

    final void addTimer(long deadline) {
        Engine engine = executor.engine;
        if (engine.lifecycle.isLoopThread()) {
            setOrder(engine.sequence.nextOnLoop());
            initialise(Word.withDeadline(TIMED, deadline));
            engine.lock.lockOnLoop();
            try {
                follow();
            } finally {
                engine.lock.unlock();
            }
            return;
        }
        Lane lane = engine.levels.standard.timerLanes.mine();
        setOrder(engine.admitNew(lane));
        engine.offerNew(this, TIMED | UNSEEN, deadline, lane);
    }

    @Override
    final boolean isDroppedByClose() {
        long state = state(word());
        return state == TIMED || state == CANCELLED;
    }

    // ---- The loop's side.

    /** Clears {@code UNSEEN}. Returns false if there is nothing to follow, which costs one read. */
    final boolean leaveLane() {
        long before = word();
        while (Word.has(before, UNSEEN) && state(before) != CANCELLED && !replace(before, before & ~UNSEEN)) {
            before = word();
        }
        return !Word.has(before, UNSEEN) || state(before) != CANCELLED;
    }

    @Override
    final boolean takeIn() {
        if (leaveLane()) {
            follow();
        }
        return isQueued();
    }

    /**
     * A periodic task that runs elsewhere stays filed, so that the base's run does not end before its next deadline.
     */
    @Override
    final void follow() {
        long word = word();
        Timers timers = executor.timers;
        boolean wasQueued = isQueued();
        if (state(word) == TIMED) {
            timers.file(this, Word.deadline(word), addOrder(), Options.NONE);
        } else if (state(word) <= RUNNING && isPeriodic() && handover != null) {
            timers.file(this, Word.NEVER, addOrder(), Options.NONE);
        } else if (wasQueued) {
            timers.remove(this);
        }
        if (isQueued() != wasQueued) {
            executor.counts.addTimers(wasQueued ? -1 : 1);
        }
    }

    @Override
    final boolean leaveQueue(Level level, long dueBy) {
        executor.counts.addTimers(-1);
        long word = word();
        return state(word) == TIMED && Word.deadline(word) <= dueBy && order() == addOrder();
    }

    @Override
    final int claim(long now) {
        long word = word();
        boolean timed = state(word) == TIMED;
        if (timed && executor.workers.exist()) {
            if (!beginHandover()) {
                return NO_RUN;
            }
        } else if (state(word) > QUEUED || (!timed && handover != null) || !claimForLoop(word)) {
            return NO_RUN;
        } else {
            executor.runningTask.begin(executor, false);
        }
        if (timed) {
            executor.engine.monitor.timedOut(Word.deadline(word), now);
        }
        return 0;
    }

    private boolean claimForLoop(long word) {
        if (handover != null) {
            handover = null; // A user has run a periodic task by hand.
        }
        return move(word, RUNNING);
    }

    /** Takes a run for a worker. */
    final boolean claimQueued() {
        long word = word();
        return state(word) == QUEUED && move(word, RUNNING);
    }

    /**
     * Moves it on from the state in this word, unless another thread does. One that has come too late for a shutdown is
     * left for its submitter to refuse.
     */
    private boolean move(long seen, long to) {
        for (long before = seen; state(before) == state(seen); before = word()) {
            if (!Word.has(before, COUNTED) && executor.shutdown.isSealed()) {
                if (before == word()) {
                    return false;
                }
            } else if (replace(before, withState(before, to))) {
                return true;
            }
        }
        return false;
    }

    /** Takes a task that waits for its deadline away from the loop, under the lock. Returns false if it has ended. */
    final boolean beginHandover() {
        executor.engine.levels.reserveRetry();
        Handover next = executor.workers.list(this);
        handover = next;
        long word = word();
        if (state(word) != TIMED || !move(word, QUEUED)) {
            executor.workers.unlist(next);
            return false;
        }
        executor.engine.levels.followOrRetry(this);
        return true;
    }

    @Override
    final void perform(int reasons) {
        if (handover == null) {
            runClaimed();
        } else {
            executor.workers.executeDue(handover);
        }
    }

    @Override
    final void finish() {
        executor.runningTask.end(executor);
    }

    // ---- Ending.

    /** Ends the last run with {@link #SUCCEEDED}, {@link #FAILED} or {@link #CANCELLED}. */
    final void endRun(long outcome) {
        long before = word();
        while (!replace(before, withState(before, state(before) == RUNNING ? outcome : CANCELLED))) {
            before = word();
        }
        if (state(before) == RUNNING) {
            whenDone();
        }
        if (state(before) != RUNNING || outcome == CANCELLED) {
            content = null;
        }
        if (handover != null && isPeriodic()) {
            tellLoop();
        }
        noteOver(before);
    }

    /** Ends a run of a periodic task, and has it wait for this deadline unless it has been cancelled. */
    final void endRunAndRepeat(long deadline) {
        long before = word();
        while (state(before) == RUNNING && !executor.isShutdown()) {
            if (replace(before, Word.withDeadline(withState(before, TIMED), deadline))) {
                tellLoop();
                if (executor.isShutdown()) {
                    cancelUnlessDone(); // The shutdown may have looked just before.
                }
                return;
            }
            before = word();
        }
        endRun(CANCELLED);
    }

    /** Cancels it, and returns whether this call did so. A run goes on. */
    final boolean cancelUnlessDone() {
        while (true) {
            long before = word();
            if (state(before) > RUNNING) {
                return false;
            }
            if (state(before) != RUNNING && tryWithdraw(before)) {
                afterWithdrawal(before);
                return true;
            }
            if (state(before) == RUNNING && replace(before, withState(before, RUNNING_CANCELLED))) {
                whenDone();
                return true;
            }
        }
    }

    @Override
    public final boolean withdraw() {
        if (withdrawIfWaiting() == 0) {
            return false;
        }
        executor.engine.levels.followOrRetry(this);
        return true;
    }

    @Override
    public final boolean withdrawIfLate() {
        long before = withdrawIfWaiting();
        if (before != 0) {
            afterWithdrawal(before);
        }
        return before != 0;
    }

    /** Returns the word from before, or zero if it has not withdrawn it. */
    private long withdrawIfWaiting() {
        for (long before = word(); state(before) < RUNNING; before = word()) {
            if (tryWithdraw(before)) {
                return before;
            }
        }
        return 0;
    }

    private boolean tryWithdraw(long before) {
        if (!replace(before, withState(before, CANCELLED))) {
            return false;
        }
        content = null;
        whenDone();
        if (handover != null) {
            executor.workers.unlist(handover);
        }
        noteOver(before);
        return true;
    }

    private void afterWithdrawal(long before) {
        if (Word.has(before, UNSEEN)) {
            executor.engine.alarm.wakeForCancel();
        } else if (state(before) == TIMED || isPeriodic()) {
            tellLoop();
        }
    }

    private void noteOver(long before) {
        if (Word.has(before, COUNTED)) {
            executor.shutdown.taskIsOver();
        }
    }

    private void tellLoop() {
        executor.engine.tellLoop(this, executor.engine.levels.standard.timerLanes);
    }

    @Override
    final long wakeBy() {
        long word = word();
        return state(word) == TIMED ? Word.deadline(word) : Word.NOT_ADDED;
    }

    // ---- For a shutdown.

    @Override
    public final boolean count() {
        for (long before = word(); state(before) < CANCELLED && !Word.has(before, COUNTED); before = word()) {
            if (replace(before, before | COUNTED)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final LoopExecutor executor() {
        return executor;
    }

    @Override
    public final long deadline() {
        return Word.deadline(word());
    }

    @Override
    public long addOrder() {
        return order();
    }

    @Override
    public final @Nullable Object wrapped() {
        return state(word()) < CANCELLED ? content : null;
    }
}
