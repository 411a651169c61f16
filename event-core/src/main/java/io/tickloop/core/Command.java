package io.tickloop.core;

/**
 * What was given to {@code execute}, for the loop's thread to run. Nobody holds a future of it, so only a shutdown can
 * race with its run, and the loop's lock settles that. It is half the size of a {@link ScheduledTask}, which counts
 * where each cache line has to go from one core to another.
 */
final class Command implements Task, Runnable {
    private static final byte WAITING = 0;
    private static final byte COUNTED = 1;
    private static final byte GONE = 2;

    final LoopExecutor executor;

    private final Runnable work;
    private byte state;

    Command(LoopExecutor executor, Runnable work) {
        this.executor = executor;
        this.work = work;
    }

    /** Takes its run, under the lock. One that has come too late for a shutdown is left for its submitter to refuse. */
    boolean claim() {
        if (state == GONE || (state == WAITING && executor.shutdown.isSealed())) {
            return false;
        }
        executor.runningTask.begin(executor, state == COUNTED);
        state = GONE;
        return true;
    }

    @Override
    public void run() {
        work.run();
    }

    @Override
    public boolean count() {
        if (state != WAITING) {
            return false;
        }
        state = COUNTED;
        return true;
    }

    @Override
    public boolean withdraw() {
        byte before = state;
        state = GONE;
        return afterWithdrawal(before);
    }

    @Override
    public boolean withdrawIfLate() {
        executor.engine.lock.lock();
        byte before = state;
        state = GONE;
        executor.engine.lock.unlock();
        return afterWithdrawal(before); // It may wake the backend.
    }

    private boolean afterWithdrawal(byte before) {
        if (before == COUNTED) {
            executor.shutdown.taskIsOver();
        }
        return before != GONE;
    }

    @Override
    public LoopExecutor executor() {
        return executor;
    }

    @Override
    public long deadline() {
        return 0;
    }

    @Override
    public long addOrder() {
        return 0;
    }

    @Override
    public boolean isPeriodic() {
        return false;
    }

    @Override
    public Runnable asSubmitted() {
        return work;
    }

    @Override
    public Object wrapped() {
        return work;
    }
}
