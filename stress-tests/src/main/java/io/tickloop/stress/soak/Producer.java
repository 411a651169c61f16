package io.tickloop.stress.soak;

import io.tickloop.CommonTimeout;
import io.tickloop.EventBase;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The work of one thread. It makes a burst of random calls, most of them on its timers, and then waits for what is left
 * to run. Without that wait, the next call would replace an add that the loop has lost, and hide the loss.
 */
final class Producer {
    private static final int CALLS_PER_TIMER = 6;
    private static final int CALLS_PER_CONNECTION = 10_000;

    /** A visit walks through all timers. */
    private static final int CALLS_PER_VISIT = 50_000;

    /** Delays go up to 2 to this power nanoseconds, about 4 ms, evenly by order of magnitude. */
    private static final int DELAY_BITS = 22;

    private static final long FAR = TimeUnit.MINUTES.toNanos(10);

    private final EventBase base;
    private final Audit audit;
    private final List<OwnedTimer> owned;
    private final List<SharedTimer> shared;
    private final List<CommonTimeout> commonTimeouts;
    private final OtherWork other;
    private final SocketAddress server;
    private final StreamServer streams;

    Producer(
            EventBase base,
            Audit audit,
            int timers,
            List<SharedTimer> shared,
            OtherWork other,
            SocketAddress server,
            StreamServer streams) {
        this.base = base;
        this.audit = audit;
        this.owned =
                Stream.generate(() -> new OwnedTimer(base, audit)).limit(timers).toList();
        this.shared = shared;
        this.commonTimeouts = Stream.of(50_000L, 2_000_000L, FAR)
                .map(nanos -> base.commonTimeout(Duration.ofNanos(nanos)))
                .toList();
        this.other = other;
        this.server = server;
        this.streams = streams;
    }

    /** Makes calls until all producers together have used up the budget, or one has met a failure. */
    void work(CountDownLatch go, AtomicLong budget) {
        try {
            go.await();
            for (int calls = draw(budget); calls > 0 && !audit.hasFailed(); calls = draw(budget)) {
                burstWithAnyConnection(calls, ThreadLocalRandom.current());
            }
        } catch (IOException | InterruptedException failure) {
            audit.fail(failure);
        }
    }

    private int draw(AtomicLong budget) {
        int wanted = owned.size() * CALLS_PER_TIMER;
        return Math.clamp(budget.getAndAdd(-wanted), 0, wanted);
    }

    private void burstWithAnyConnection(int calls, RandomGenerator random) throws IOException, InterruptedException {
        if (random.nextInt(CALLS_PER_CONNECTION) >= calls) {
            burst(calls, random);
        } else if (random.nextBoolean()) {
            burstWithChannel(calls, random);
        } else {
            burstWithStream(calls, random);
        }
    }

    private void burstWithStream(int calls, RandomGenerator random) throws InterruptedException {
        StreamPair pair = streams.connect();
        pair.send(random);
        burst(calls, random);
        pair.send(random);
        pair.end(random);
    }

    private void burstWithChannel(int calls, RandomGenerator random) throws IOException, InterruptedException {
        try (var client = new EchoClient(server)) {
            client.exchange(random);
            burst(calls, random);
            client.exchange(random);
            client.prepareEnd(random);
        }
        audit.connections.increment();
    }

    private void burst(int calls, RandomGenerator random) throws InterruptedException {
        OwnedTimer timer = anyOf(owned, random);
        for (int call = 0; call < calls; call++) {
            // Calls in a row on one timer race with its intake, and calls far apart with its expiry.
            timer = random.nextBoolean() ? timer : anyOf(owned, random);
            call(timer, random);
        }
        if (random.nextInt(CALLS_PER_VISIT) < calls) {
            Visit.pay(base, random);
            audit.visits.increment();
        }
        (Thread.currentThread().isVirtual() ? audit.virtualCalls : audit.platformCalls).add(calls);
        other.settle();
        long horizon = System.nanoTime() + FAR / 2;
        for (OwnedTimer each : owned) {
            if (each.isDueAfter(horizon)) {
                each.cancel();
            }
            each.settle();
        }
    }

    private void call(OwnedTimer timer, RandomGenerator random) throws InterruptedException {
        long delay = random.nextLong(1L << random.nextInt(DELAY_BITS + 1));
        switch (random.nextInt(26)) {
            case 0, 1, 2 -> timer.cancel();
            case 3 -> timer.cancelAndWait();
            case 4, 5 -> timer.add(FAR + random.nextLong(FAR));
            case 6, 7, 8 -> timer.add(anyOf(commonTimeouts, random));
            case 9, 10 -> timer.addAt(System.nanoTime() + delay);
            case 11 -> callShared(delay, random);
            case 12 -> timer.moveTo(random.nextInt(Workload.PRIORITIES));
            case 13, 14, 15, 16, 17 -> other.call(delay, random);
            default -> timer.add(delay);
        }
    }

    private void callShared(long delay, RandomGenerator random) {
        SharedTimer timer = anyOf(shared, random);
        if (random.nextInt(4) == 0) {
            timer.cancel();
        } else {
            timer.add(delay);
        }
    }

    private static <T> T anyOf(List<T> choices, RandomGenerator random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
