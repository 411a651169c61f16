package io.tickloop.bench.measure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a process chooses the rounds that count: the first that follow one another, are enough, and leave the JIT quiet.
 * All before them are the warm-up.
 *
 * @param least how many must count
 * @param span how long they must last together
 * @param warmUpLimit the time after which rounds count however busy the JIT is; zero for no warm-up at all
 */
public record Rounds(int least, Duration span, Duration warmUpLimit) {
    public static final Rounds USUAL = new Rounds(1, Duration.ofMillis(600), Duration.ofSeconds(2));

    /** The first round of a new JVM, and no other. */
    public static final Rounds FIRST = new Rounds(1, Duration.ZERO, Duration.ZERO);

    /** The most that a quiet JIT works, as a share of the elapsed time. */
    private static final double QUIET_PERCENT = 1;

    /** The elapsed time, and the time that the JIT has worked, at the border of two rounds. */
    record Moment(long nanos, long compilingMillis) {
        static Moment now() {
            return new Moment(
                    System.nanoTime(), ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
        }
    }

    public Rounds atLeast(int count) {
        return new Rounds(count, span, warmUpLimit);
    }

    public boolean warmsUp() {
        return !warmUpLimit.isZero();
    }

    /** Runs and closes the workload. */
    public List<Sample> run(Workload workload) throws IOException {
        try (workload) {
            List<Sample> samples = warmsUp() ? onceWarm(workload, Moment::now) : atOnce(workload);
            workload.verify();
            return samples;
        }
    }

    private List<Sample> atOnce(Workload workload) throws IOException {
        List<Sample> samples = new ArrayList<>();
        while (samples.size() < least) {
            samples.add(workload.round());
        }
        return samples;
    }

    List<Sample> onceWarm(Workload workload, Supplier<Moment> clock) throws IOException {
        long start = clock.get().nanos();
        workload.warmUp();
        List<Moment> borders = new ArrayList<>(List.of(clock.get()));
        List<Sample> samples = new ArrayList<>();
        while (true) {
            samples.add(workload.round());
            borders.add(clock.get());
            while (areEnough(borders.subList(1, borders.size()))) {
                borders.removeFirst();
                samples.removeFirst();
            }
            double busy = compilingPercent(borders.getFirst(), borders.getLast());
            long warmUp = borders.getFirst().nanos() - start;
            if (areEnough(borders) && (busy <= QUIET_PERCENT || warmUp >= warmUpLimit.toNanos())) {
                return samples.stream()
                        .map(sample -> sample.with(Metric.JIT, busy))
                        .toList();
            }
        }
    }

    private boolean areEnough(List<Moment> borders) {
        return borders.size() > least
                && borders.getLast().nanos() - borders.getFirst().nanos() >= span.toNanos();
    }

    private static double compilingPercent(Moment from, Moment to) {
        return 100.0
                * MILLISECONDS.toNanos(to.compilingMillis() - from.compilingMillis())
                / (to.nanos() - from.nanos());
    }
}
