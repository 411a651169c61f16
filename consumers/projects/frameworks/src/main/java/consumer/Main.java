package consumer;

import static consumer.Claims.check;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Checks each framework in turn. It never calls {@code System.exit} on success, so the JVM has to end by itself. */
public final class Main {
    private static final long LIMIT_MILLIS = 120_000;

    private interface Checks {
        void run() throws Exception;
    }

    public static void main(String[] arguments) {
        haltIfStuck();
        run("Spring", SpringChecks::run);
        run("Jetty", JettyChecks::run);
        run("Reactor", ReactorChecks::run);
        run("AsyncHttpClient", HttpClientChecks::run);
        run("Pekko", PekkoChecks::run);
        run("Micrometer", MicrometerChecks::run);
    }

    private static void run(String framework, Checks checks) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try {
            checks.run();
            check(framework + ": threads that keep the JVM alive afterwards", List.of(), threadsThatStay(before));
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** Waits for the threads to end. One that ends may start another, as Netty's do. */
    private static List<Thread> threadsThatStay(Set<Thread> except) throws InterruptedException {
        for (List<Thread> left; !(left = keepingTheJvmAlive(except)).isEmpty(); ) {
            left.get(0).join(20_000);
            if (left.get(0).isAlive()) {
                return left;
            }
        }
        return List.of();
    }

    private static List<Thread> keepingTheJvmAlive(Set<Thread> except) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.isDaemon() && !except.contains(thread))
                .toList();
    }

    /** The time-out of every wait in the checks, and of the JVM's exit. */
    private static void haltIfStuck() {
        var watchdog = new Thread(() -> {
            try {
                Thread.sleep(LIMIT_MILLIS);
            } catch (InterruptedException unexpected) {
                unexpected.printStackTrace();
            }
            Thread.getAllStackTraces()
                    .forEach((thread, stack) -> System.err.println("stuck: " + thread + Arrays.toString(stack)));
            Runtime.getRuntime().halt(1);
        });
        watchdog.setDaemon(true);
        watchdog.start();
    }
}
