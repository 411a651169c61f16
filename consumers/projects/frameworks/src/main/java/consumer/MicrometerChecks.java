package consumer;

import static consumer.Claims.check;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

final class MicrometerChecks {
    private static final double LEAST = 0.000_015_625;

    private final MeterRegistry registry = new SimpleMeterRegistry();

    /** The loops' clock, which stands still, so that each lateness is exact. */
    private final AtomicLong nanos = new AtomicLong();

    private MicrometerChecks() {}

    static void run() throws Exception {
        var checks = new MicrometerChecks();
        try (EventBaseGroup group =
                EventBase.builder().name("worker").clock(checks.nanos::get).buildGroup(2)) {
            Meters.bind(checks.registry, group);
            System.gc(); // Micrometer holds most sources weakly.
            checks.loops(group.bases().get(0));
            checks.listener(group);
        }
    }

    private void loops(EventBase first) throws Exception {
        fire(first, 95, Duration.ofMillis(1), Duration.ZERO);
        fire(first, 5, Duration.ofMillis(1), Duration.ofMillis(6));
        check("Micrometer: timeouts of the first loop", 100.0, read("loop.timeouts", "loop", "worker-0"));
        check("Micrometer: timeouts of the second", 0.0, read("loop.timeouts", "loop", "worker-1"));
        check("Micrometer: pending timers, which is the sample's own", 1.0, read("loop.timers", "loop", "worker-0"));
        check("Micrometer: seconds of work", 0.008, read("loop.busy", "loop", "worker-0"));
        check("Micrometer: percentiles, with 5% 6 ms late", List.of(LEAST, LEAST, 0.008), percentiles("worker-0"));
        check("Micrometer: percentiles of an idle loop", List.of(LEAST, LEAST, LEAST), percentiles("worker-1"));

        fire(first, 1, Duration.ofMinutes(1).minusNanos(nanos.get()), Duration.ZERO);
        check("Micrometer: a minute later", List.of(LEAST, LEAST, 0.008), percentiles("worker-0"));
        fire(first, 1, Duration.ofMinutes(1), Duration.ZERO);
        check("Micrometer: two minutes later", List.of(LEAST, LEAST, LEAST), percentiles("worker-0"));
    }

    private void listener(EventBaseGroup group) throws Exception {
        Listener listener = Listener.open(
                group, new InetSocketAddress("127.0.0.1", 0), ConnectionOptions.defaults(), () -> connection -> {
                    while (connection.input().available() >= 3) {
                        connection.write(connection.input().readBytes(3), 0, 1);
                    }
                });
        Meters.bind(registry, "echo", listener);
        try (var client = new Socket()) {
            client.connect(listener.address());
            client.getOutputStream().write(new byte[8]);
            client.getInputStream().readNBytes(2);
            awaitMeter(1, "listener.accepted");
            awaitMeter(1, "listener.open");
            awaitMeter(8, "listener.received.bytes");
            awaitMeter(2, "listener.sent.bytes");
            awaitMeter(2, "listener.buffered.bytes");
            client.setSoLinger(true, 0);
        }
        awaitMeter(1, "listener.failures", "kind", "reset");
        awaitMeter(0, "listener.failures", "kind", "timeout");
        awaitMeter(0, "listener.open");
    }

    /** Has timers fire exactly so late, and returns when the loop has counted them. */
    private void fire(EventBase loop, int count, Duration delay, Duration lateness) throws Exception {
        var last = new CompletableFuture<Void>();
        loop.execute(() -> {
            for (int i = 1; i < count; i++) {
                loop.schedule(delay, () -> {});
            }
            loop.schedule(delay, () -> last.complete(null));
            nanos.addAndGet(delay.plus(lateness).toNanos());
        });
        last.get();
        CompletableFuture.runAsync(() -> {}, loop).get();
    }

    private List<Double> percentiles(String loop) {
        return Stream.of("p50", "p90", "p99")
                .map(percentile -> read("loop.lateness", "loop", loop, "percentile", percentile))
                .toList();
    }

    /** No callback tells when a listener has counted. The program's time-out bounds the wait. */
    private void awaitMeter(double expected, String name, String... tags) {
        while (read(name, tags) != expected) {
            Thread.yield();
        }
        check("Micrometer: " + name + List.of(tags), expected, read(name, tags));
    }

    private double read(String name, String... tags) {
        return registry.get(name).tags(tags).meter().measure().iterator().next().getValue();
    }
}
