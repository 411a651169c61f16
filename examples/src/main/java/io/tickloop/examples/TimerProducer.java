package io.tickloop.examples;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread that adds timers at a steady pace, and re-arms or cancels some of them a moment later. From what {@code add}
 * and {@code cancel} return, it knows exactly which runs are owed, and when at the earliest.
 */
final class TimerProducer {
    private static final int BURST = 250;

    /** How far back the timer is that gets re-armed or cancelled. Some of those are just firing. */
    private static final int LAG = 2000;

    private final EventBase base;
    private final Thread thread;
    private final SplittableRandom random;
    private final Duration adding;
    private final long longestDelay;
    private final TimerAudit.Ledger ledger;
    private final AtomicInteger added = new AtomicInteger();
    private final AtomicInteger fired = new AtomicInteger();

    TimerProducer(EventBase base, int number, int timers, Duration adding, Duration longestDelay) {
        this.base = base;
        this.thread = new Thread(this::produce, "producer-" + number);
        this.random = new SplittableRandom(number);
        this.adding = adding;
        this.longestDelay = longestDelay.toNanos();
        this.ledger = new TimerAudit.Ledger(timers);
    }

    void start() {
        thread.start();
    }

    void join() throws InterruptedException {
        thread.join();
    }

    private void produce() {
        Event[] recent = new Event[LAG];
        long start = System.nanoTime();
        for (int id = 0; id < ledger.timers(); id++) {
            if (id >= LAG) {
                maybeChange(recent[id % LAG], id - LAG);
            }
            int timerId = id;
            recent[id % LAG] = base.newTimer((event, ready) -> {
                ledger.ran(timerId, System.nanoTime());
                fired.incrementAndGet();
            });
            add(recent[id % LAG], id);
            if (added.incrementAndGet() % BURST == 0) {
                LockSupport.parkNanos(start + adding.toNanos() / ledger.timers() * id - System.nanoTime());
            }
        }
    }

    private void maybeChange(Event timer, int id) {
        int choice = random.nextInt(10);
        if (choice == 0) {
            add(timer, id);
        } else if (choice == 1 && timer.cancel()) {
            ledger.cancelled(id);
        }
    }

    private void add(Event timer, int id) {
        long delay = random.nextLong(longestDelay);
        long earliest = System.nanoTime() + delay;
        ledger.added(id, earliest, timer.add(delay, NANOSECONDS));
    }

    int added() {
        return added.get();
    }

    int fired() {
        return fired.get();
    }

    /** Whether it has finished, and every run that is owed has happened. */
    boolean isSettled() {
        return !thread.isAlive() && fired.get() >= ledger.runsOwed();
    }

    /** Call it when both this thread and the loop have ended. */
    void reportTo(TimerAudit audit) {
        audit.check(ledger);
    }
}
