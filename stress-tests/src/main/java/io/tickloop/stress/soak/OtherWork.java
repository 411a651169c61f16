package io.tickloop.stress.soak;

import io.tickloop.EventBase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.random.RandomGenerator;

/** What one producer does beside its timers: manual activations, tasks, and the executor's scheduled tasks. */
final class OtherWork {
    /** A periodic task runs until the end of the burst, so many of them would crowd out everything else. */
    private static final int ONE_SHOTS_PER_PERIODIC = 32;

    private final EventBase base;
    private final ScheduledExecutorService executor;
    private final Audit audit;
    private final OwnedActivation activation;
    private final TaskSequence tasks;
    private final List<ScheduledJob> jobs = new ArrayList<>();

    OtherWork(EventBase base, ScheduledExecutorService executor, Audit audit, int priority) {
        this.base = base;
        this.executor = executor;
        this.audit = audit;
        this.activation = new OwnedActivation(base, audit, priority);
        this.tasks = new TaskSequence(audit);
    }

    void call(long delay, RandomGenerator random) {
        switch (random.nextInt(12)) {
            case 0, 1, 2 -> activation.activate();
            case 3 -> activation.cancel();
            case 4, 5, 6 -> tasks.submitTo(base);
            case 7, 8 -> tasks.submitTo(executor);
            case 9 -> cancelLastJob(random);
            default -> jobs.add(new ScheduledJob(executor, audit, anyKind(random), delay));
        }
    }

    private void cancelLastJob(RandomGenerator random) {
        if (!jobs.isEmpty()) {
            jobs.getLast().cancel(random.nextBoolean());
        }
    }

    private static ScheduledJob.Kind anyKind(RandomGenerator random) {
        if (random.nextInt(ONE_SHOTS_PER_PERIODIC) != 0) {
            return ScheduledJob.Kind.ONCE;
        }
        return random.nextBoolean() ? ScheduledJob.Kind.FIXED_RATE : ScheduledJob.Kind.FIXED_DELAY;
    }

    /** Waits until all that is left to run has run, and has been checked. */
    void settle() throws InterruptedException {
        for (ScheduledJob job : jobs) {
            job.settle();
        }
        jobs.clear();
        tasks.settle();
        activation.settle();
    }
}
