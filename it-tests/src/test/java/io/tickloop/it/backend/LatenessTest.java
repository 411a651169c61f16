package io.tickloop.it.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.it.support.Backends;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Timeouts end on time whatever is done to the process. Each bound is on the best of several tries. */
@EnabledOnOs(OS.LINUX)
class LatenessTest {
    @Tag("long")
    @Test
    void aNicedProcessIsOnTime() throws Exception {
        expectOnTime(Backends.all(), "exec nice -n 5 \"$@\"", "nice");
    }

    @Test
    void aLargeTimerSlackDelaysNothing() throws Exception {
        assumeTrue(Files.isWritable(Path.of("/proc/self/timerslack_ns")), "the slack cannot be set");
        expectOnTime(Backends.nativeOnes(), "echo 50000000 > /proc/self/timerslack_ns && exec \"$@\"", "slack");
    }

    @Tag("long")
    @Test
    void theTimeForWhichTheProcessWasStoppedCounts() throws Exception {
        expectOnTime(Backends.all(), "exec \"$@\"", "stop");
    }

    /** The children mostly sleep, so they run side by side. */
    private static void expectOnTime(List<String> backends, String script, String mode) throws Exception {
        List<ChildJvm> children = new ArrayList<>();
        try {
            for (String backend : backends) {
                List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
                command.addAll(ChildJvm.command(List.of("-XX:+UseSerialGC"), Waits.class, backend, mode));
                children.add(new ChildJvm(command));
            }
            for (ChildJvm child : children) {
                assertEquals(List.of(), child.finish(0));
            }
        } finally {
            children.forEach(ChildJvm::close);
        }
    }

    /** Waits as a loop would, and prints the timeouts that were late every time. */
    static final class Waits {
        private static final int TRIES = 10;
        private static final long MILLI = TimeUnit.MILLISECONDS.toNanos(1);

        private Waits() {}

        public static void main(String[] arguments) throws Exception {
            String name = arguments[0];
            try (Backend backend = Probe.open(name)) {
                if (name.equals("nio")) {
                    // Or it would park, and not select.
                    backend.watch(new Probe());
                }
                switch (arguments[1]) {
                    case "nice" -> expectWithin(2 * MILLI, name, () -> lateness(backend, 990 * MILLI));
                    case "slack" -> {
                        expectWithin(2 * MILLI, name, () -> lateness(backend, 10 * MILLI));
                        expectWithin(2 * MILLI, name, () -> lateness(backend, 60 * MILLI));
                        expectWithin(2 * MILLI, name, () -> latenessOfDenseWaits(backend));
                    }
                    default -> expectWithin(100 * MILLI, name, () -> latenessAcrossAStop(backend));
                }
            }
        }

        private static void expectWithin(long bound, String name, Trial trial) throws Exception {
            long best = Long.MAX_VALUE;
            for (int i = 0; i < TRIES && best > bound; i++) {
                best = Math.min(best, trial.lateness());
            }
            if (best > bound) {
                System.out.println(name + " was " + best / 1000 + " us late at best");
            }
        }

        private static long lateness(Backend backend, long nanos) throws IOException {
            long deadline = System.nanoTime() + nanos;
            long left = nanos;
            while (left > 0) {
                backend.await(left, Probe.SINK);
                left = deadline - System.nanoTime();
            }
            return -left;
        }

        private static long latenessOfDenseWaits(Backend backend) throws IOException {
            long worst = 0;
            for (int i = 0; i < 5; i++) {
                worst = Math.max(worst, lateness(backend, 20_000));
            }
            return worst;
        }

        private static long latenessAcrossAStop(Backend backend) throws Exception {
            String script = "sleep 0.05; kill -STOP $1; sleep 0.3; kill -CONT $1";
            String self = Long.toString(ProcessHandle.current().pid());
            Process stopper = new ProcessBuilder("sh", "-c", script, "sh", self).start();
            long lateness = lateness(backend, 450 * MILLI);
            stopper.waitFor();
            return lateness;
        }

        private interface Trial {
            long lateness() throws Exception;
        }
    }
}
