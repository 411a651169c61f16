package io.tickloop.examples;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Statistics;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One loop serves an echo server with idle timeouts, while four threads add a million timers to it. Everything is
 * audited, and the exit code says whether it added up.
 */
final class Demo {
    /** How much work there is. The producers spread their adds over {@code adding}. */
    record Size(int connections, int timers, Duration adding, Duration longestDelay) {}

    private static final int PRODUCERS = 4;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(3);

    /** How long past the last deadline to wait before calling something lost. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Size size;
    private final PrintStream out;
    private final AtomicInteger timedOut = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final List<TimerProducer> producers = new ArrayList<>();

    Demo(Size size, PrintStream out) {
        this.size = size;
        this.out = out;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var size = new Size(1000, 1_000_000, Duration.ofSeconds(6), Duration.ofSeconds(2));
        System.exit(new Demo(size, System.out).run(EventBase.builder()) ? 0 : 1);
    }

    /** Returns whether everything added up. */
    boolean run(EventBase.Builder builder) throws IOException, InterruptedException {
        builder.errorHandler((event, error) -> {
            failures.incrementAndGet();
            error.printStackTrace(out);
        });
        EchoClients.Outcome connections;
        Statistics loop;
        try (EventBase server = builder.name("server").build()) {
            out.println("Backend: " + server.backendName() + " (" + server.backendReason() + ")");
            var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            try (Listener listener = EchoServer.open(server, loopback, IDLE_TIMEOUT, timedOut::incrementAndGet);
                    var clients = new EchoClients(builder.name("clients").build())) {
                server.start();
                clients.connect(listener.address(), size.connections());
                produceTimers(server, clients);
                connections = clients.outcome(timedOut.get());
                loop = server.statistics();
            }
        }
        var timers = new TimerAudit();
        producers.forEach(producer -> producer.reportTo(timers));
        timers.print(out);
        connections.print(out);
        out.printf(
                "The loop was busy for %,d ms and waited for %,d ms. Lateness includes the JIT's warm-up, GC pauses, and%n"
                        + "waiting for one of %d cores, which it shares with %d producers and the clients.%n",
                loop.busyTime().toMillis(),
                loop.idleTime().toMillis(),
                Runtime.getRuntime().availableProcessors(),
                PRODUCERS);
        boolean addsUp = timers.addsUp() && connections.addsUp() && failures.get() == 0;
        out.println(addsUp ? "OK: everything adds up." : "FAILED: see the counts above.");
        return addsUp;
    }

    /** Starts the producers, and shows progress until all has happened that should, or the time is up. */
    private void produceTimers(EventBase server, EchoClients clients) throws InterruptedException {
        long start = System.nanoTime();
        for (int i = 0; i < PRODUCERS; i++) {
            producers.add(new TimerProducer(server, i, size.timers() / PRODUCERS, size.adding(), size.longestDelay()));
        }
        producers.forEach(TimerProducer::start);
        var over = new CountDownLatch(1);
        Event watch = server.newTimer((event, ready) -> {
            if (producers.stream().allMatch(TimerProducer::isSettled) && clients.areSettled()) {
                over.countDown();
            }
        });
        watch.persistent().add(Duration.ofMillis(50));
        long patience = size.adding().plus(size.longestDelay()).plus(GRACE).toSeconds();
        for (long second = 0; second < patience && !over.await(1, SECONDS); second++) {
            out.printf(
                    "%2d s: %,9d timers added, %,9d fired, %,7d echoes, %3d idle connections closed%n",
                    Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                    producers.stream().mapToLong(TimerProducer::added).sum(),
                    producers.stream().mapToLong(TimerProducer::fired).sum(),
                    clients.echoes(),
                    timedOut.get());
        }
        for (TimerProducer producer : producers) {
            producer.join();
        }
    }
}
