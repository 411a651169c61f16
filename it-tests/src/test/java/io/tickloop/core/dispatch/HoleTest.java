package io.tickloop.core.dispatch;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.inbox.Inbox;
import io.tickloop.core.inbox.Lane;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.lang.invoke.VarHandle;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A producer has claimed a slot in a lane, and is descheduled before it stores into it. */
class HoleTest extends OnEveryBackend {
    private final CountingBackend backend = new CountingBackend();
    private final CompletableFuture<Void> goOn = new CompletableFuture<>();
    private EventBase base;
    private Inbox inbox;

    @BeforeEach
    void openBase() {
        base = open(realTime().wrapBackend(backend::around));
        inbox = Internals.inboxOf(base);
        closeLater(() -> goOn.complete(null));
    }

    /** The producer ends as one does that adds a far timer, which is the least reason to wake the loop. */
    private void makeHole(Lane lane, Object entry) {
        var claimed = new CompletableFuture<Void>();
        Thread.ofPlatform().daemon().start(() -> {
            Internals.queueOf(lane)
                    .fill(
                            () -> {
                                claimed.complete(null);
                                goOn.join();
                                return entry;
                            },
                            1);
            VarHandle.fullFence();
            inbox.alarm.wakeBy(StateWord.NEVER);
        });
        claimed.join();
    }

    private void makeHoleAmongTasks() {
        makeHole(inbox.tasks, (Runnable) () -> note("from the hole"));
        base.execute(() -> note("behind it"));
    }

    @Test
    void theLoopSleepsAndServesChannelsAndTimersMeanwhile() throws Exception {
        makeHoleAmongTasks();
        var run = inBackground(base::run);
        backend.sleeps.acquire();

        var served = new Semaphore(0);
        base.newIo(readyPipe().source(), READ, (event, ready) -> served.release())
                .add();
        base.schedule(ms(20), served::release);
        served.acquire(2);
        assertTrace();
        assertTrue(base.statistics().turns() < 20, () -> "it spins: " + base.statistics());

        goOn.complete(null);
        assertEquals(RunResult.NOTHING_PENDING, run.get());
        assertTrace("0 from the hole", "0 behind it");
    }

    @Test
    void aTimerBehindItFiresWhenAFarOneFillsIt() throws Exception {
        base.schedule(Duration.ofHours(1), () -> {});
        makeHole(inbox.timers, base.newTimer(noting("never added")));
        var fired = new CountDownLatch(1);
        base.schedule(Duration.ZERO, fired::countDown);
        base.start();
        backend.sleeps.acquire();
        assertEquals("a task passes", onLoop(base, () -> "a task passes"));
        backend.sleeps.acquire();

        goOn.complete(null);
        fired.await();
    }

    @Test
    void aReadyChannelWhoseCancelIsBehindItDoesNotMakeTheLoopSpin() throws Exception {
        Pipe pipe = pipe();
        IoEvent reader = base.newIo(pipe.source(), READ, noting("reader"));
        reader.add();
        onLoop(base.start(), () -> true);
        makeHole(inbox.watchers, (Runnable) () -> {});
        reader.cancel();
        send(pipe.sink());
        awaitTrue(() -> !pipe.source().isRegistered());
        assertTrace();
        goOn.complete(null);
    }

    @Test
    void theCloseSleepsUntilItCanRunTheTasksBehindIt() throws Exception {
        makeHoleAmongTasks();
        Thread closer = Thread.ofPlatform().start(base::close);
        awaitTrue(() -> closer.getState() == Thread.State.TIMED_WAITING);
        goOn.complete(null);
        closer.join();
        assertTrace("0 from the hole", "0 behind it");
    }

    @Test
    void anEmbeddingLoopIsToldToSleepALittle() {
        makeHoleAmongTasks();
        assertEquals(RunResult.MORE_PENDING, base.runNonBlocking());
        assertEquals(Optional.of(ms(1)), base.timeUntilNextDeadline());
    }
}
