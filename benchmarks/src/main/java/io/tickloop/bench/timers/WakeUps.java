package io.tickloop.bench.timers;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Counts how often a scheduler's thread sleeps and wakes, from its creation on. The count is Linux's, which is the same
 * for every contender and costs none of them anything, whereas a base that was asked for its statistics reads the clock
 * for each timer.
 */
final class WakeUps {
    private static final Path STATUS = Path.of("/proc/thread-self/status");
    private static final String FIELD = "voluntary_ctxt_switches:";

    private final Scheduler<?> scheduler;
    private final OptionalLong before;
    private final long start;

    WakeUps(Scheduler<?> scheduler) {
        this.scheduler = scheduler;
        before = count();
        start = System.nanoTime();
    }

    /** Leaves the sample as it is on a system without that count. */
    Sample addTo(Sample sample) {
        if (before.isEmpty()) {
            return sample;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        return sample.with(Metric.WAKE_UPS, (count().orElseThrow() - before.getAsLong()) / seconds);
    }

    private OptionalLong count() {
        CompletableFuture<OptionalLong> count = new CompletableFuture<>();
        scheduler.execute(new Task() {
            @Override
            void fire() {
                count.complete(ofThisThread());
            }
        });
        return Check.completes(count);
    }

    private static OptionalLong ofThisThread() {
        try {
            return Files.readAllLines(STATUS).stream()
                    .filter(line -> line.startsWith(FIELD))
                    .mapToLong(line ->
                            Long.parseLong(line.substring(FIELD.length()).strip()))
                    .findFirst();
        } catch (IOException notLinux) {
            return OptionalLong.empty();
        }
    }
}
