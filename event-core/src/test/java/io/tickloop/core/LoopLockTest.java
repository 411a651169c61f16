package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopLockTest extends EngineTest {
    private final Lifecycle lifecycle = new Lifecycle("test");
    private final LoopLock lock = new LoopLock(lifecycle);
    private long guarded;

    @Test
    void guestsGetInBesideALoopThatNeverRestsAndNoTwoAreInAtOnce() throws Exception {
        var loop = callInBackground(() -> {
            lifecycle.enter();
            long rounds = 0;
            for (; !goOn.isDone(); rounds++) {
                lock.lockOnLoop();
                guarded++;
                lock.unlock();
            }
            return rounds;
        });
        Callable<Long> guest = () -> {
            for (int round = 0; round < 2000; round++) {
                lock.lock();
                guarded++;
                lock.unlock();
            }
            return 2000L;
        };
        var other = callInBackground(guest);
        long byGuests = guest.call() + other.get();
        goOn.complete(null);
        assertEquals(loop.get() + byGuests, guarded);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itIsHeldUntilTheOutermostUnlock(boolean onLoop) throws Exception {
        if (onLoop) {
            lifecycle.enter();
        }
        lock.lock();
        lock.lock();
        lock.unlock();
        assertFalse(callInBackground(() -> lock.tryLock(1_000_000)).get());
        lock.unlock();
        assertTrue(callInBackground(() -> lock.tryLock(0)).get());
    }

    @Test
    void aWaiterKeepsItsInterruptAndStillSleeps() throws Exception {
        lock.lock();
        var waiting = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            return Thread.interrupted();
        });
        Thread waiter = inBackground(waiting);
        awaitTrue(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        lock.unlock();
        assertTrue(waiting.get());
    }

    /** As a virtual thread that finds no carrier. With a millisecond lost in each round, this would time out. */
    @Test
    void aWaiterThatIsNotScheduledDoesNotSlowEachCallback() {
        var stuck = new CompletableFuture<Void>();
        var waiter =
                new Thread(() -> {
                    Thread.currentThread().interrupt();
                    lock.lock();
                    lock.unlock();
                }) {
                    private int calls;

                    // A pause restores the flag with a second call.
                    @Override
                    public void interrupt() {
                        if (++calls == 2) {
                            stuck.complete(null);
                            goOn.join();
                        }
                        super.interrupt();
                    }
                };
        lifecycle.enter();
        lock.lockOnLoop();
        waiter.start();
        stuck.join();
        for (int round = 0; round < 200_000; round++) {
            lock.unlock();
            lock.lockOnLoop();
        }
        lock.unlock();
    }
}
