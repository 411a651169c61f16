package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs batches on a loop's thread. Each comes from a timer, because a task might run in the same turn as the last. */
final class Pump<H> extends Task {
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final List<H> ownTimer = new ArrayList<>();
    private final Scheduler<H> scheduler;
    private final Batches batches;

    Pump(Scheduler<H> scheduler, Batches batches) {
        this.scheduler = scheduler;
        this.batches = batches;
    }

    void runToEnd() {
        scheduler.schedule(this, 0);
        Check.completes(ended);
    }

    @Override
    void fire() {
        try {
            if (!batches.runNext()) {
                ended.complete(true);
            } else if (ownTimer.isEmpty()) {
                ownTimer.add(scheduler.schedule(this, batches.pause()));
            } else {
                scheduler.reset(ownTimer, 0, this, batches.pause());
            }
        } catch (RuntimeException failure) {
            ended.completeExceptionally(failure);
        }
    }
}
