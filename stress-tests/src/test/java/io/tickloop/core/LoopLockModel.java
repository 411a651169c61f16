package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * The loop's lock has one holder at a time, also when that takes it again, and everybody gets it in the end. It is
 * checked without a base, because two holders take two switches between threads, and a turn has too many places for
 * those.
 */
public class LoopLockModel {
    private final Lifecycle lifecycle = new Lifecycle("model");
    private final LoopLock lock = new LoopLock(lifecycle);
    private final AtomicInteger holders = new AtomicInteger();

    public LoopLockModel() {}

    /** Lets go once, as for a callback. */
    @Operation
    public void loop() {
        lifecycle.enter();
        try {
            lock.lockOnLoop();
            holdAndUnlock();
            lock.lockOnLoop();
            holdAndUnlock();
        } finally {
            lifecycle.release();
        }
    }

    @Operation
    public void guest() {
        lock.lock();
        holdAndUnlock();
        lock.lock();
        holdAndUnlock();
    }

    @Operation
    public void impatientGuest() {
        if (lock.tryLock(0)) {
            holdAndUnlock();
        }
    }

    private void holdAndUnlock() {
        int others = holders.getAndIncrement();
        lock.lock();
        lock.unlock();
        holders.decrementAndGet();
        lock.unlock();
        assertEquals(0, others, "other holders");
    }

    @Validate
    public void finish() {
        assertTrue(lock.tryLock(0), "it is free");
    }
}
