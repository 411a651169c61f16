package io.tickloop.stress.soak;

import io.tickloop.EventBase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Soaks each backend with each timer queue, shows its progress, and exits with 1 at the first failure. */
public final class Soak {
    private static final int ROUNDS = 10;

    private Soak() {}

    /**
     * Runs the soak.
     *
     * @param arguments the number of operations for each backend, the backends, and the timer queues that share those
     *     operations. Lists are separated by commas.
     */
    public static void main(String[] arguments) {
        try {
            soakAll(operations(arguments[0]), names(arguments[1]), names(arguments[2]));
        } catch (Throwable failure) {
            System.out.println("The soak FAILED: " + failure.getMessage());
            failure.printStackTrace(System.out);
            System.exit(1);
        }
        System.out.println("The soak passed.");
    }

    private static long operations(String text) {
        String digits = text.replaceAll("[_,]", "");
        if (!digits.matches("[1-9]\\d{0,17}")) {
            throw new IllegalArgumentException("soak.operations must be a positive whole number, but is " + text);
        }
        return Long.parseLong(digits);
    }

    private static List<String> names(String text) {
        return Stream.of(text.split(",", -1)).map(String::strip).toList();
    }

    private static void soakAll(long operations, List<String> backends, List<String> queues) throws Exception {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new UnsupportedOperationException("The soak reads memory and descriptors from Linux's /proc");
        }
        for (String backend : backends) {
            // A wrong name should fail now, and not minutes from now.
            queues.forEach(queue -> builder(backend, queue).build().close());
        }
        long perRound = Math.ceilDiv(operations, (long) ROUNDS * queues.size());
        for (String backend : backends) {
            for (String queue : queues) {
                soak(backend + "/" + queue, new Workload(builder(backend, queue)), perRound);
            }
        }
    }

    private static EventBase.Builder builder(String backend, String queue) {
        return EventBase.builder().name("soak").backend(backend).timerQueue(queue);
    }

    private static void soak(String label, Workload workload, long perRound) throws Exception {
        long start = System.nanoTime();
        List<Footprint> samples = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            workload.runRound(perRound);
            samples.add(Footprint.measure());
            double seconds = (System.nanoTime() - start) / 1e9;
            System.out.printf(
                    "%-11s %,13d operations %6.1f s  %s%n", label, round * perRound, seconds, samples.getLast());
        }
        workload.finish();
        Footprint.checkFlat(samples);
        System.out.printf("%-11s passed: %s%n", label, workload.audit);
    }
}
