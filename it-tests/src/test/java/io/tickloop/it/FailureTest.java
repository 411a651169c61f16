package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class FailureTest extends OnEveryBackend {
    private final RuntimeException boom = new RuntimeException("boom");

    @Test
    void whatACallbackThrowsIsReportedAndTheOthersRun() {
        List<Event> culprits = new ArrayList<>();
        EventBase base = open(virtualTime().errorHandler((event, error) -> {
            culprits.add(event);
            note(error.getMessage());
        }));
        Event checked = base.newTimer((event, ready) -> {
            throw new IOException("exception");
        });
        Event fatal = base.newTimer((event, ready) -> {
            throw new StackOverflowError("error");
        });
        checked.activate();
        fatal.activate();
        base.execute(() -> {
            throw boom;
        });
        base.execute(() -> note("last"));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 exception", "0 error", "0 boom", "0 last");
        assertEquals(Arrays.asList(checked, fatal, null), culprits);
    }

    @Test
    void aPersistentTimerStaysArmed() {
        EventBase base = open(virtualTime());
        base.newTimer(throwing("t")).persistent().add(ms(10));
        base.exitAfter(ms(25));
        base.run();
        assertTrace("10 t [timeout]", "20 t [timeout]");
        assertEquals(List.of(boom, boom), takeErrors());
    }

    @Test
    void theHandlerCanAddItAgainOrCloseItsChannel() throws IOException {
        Pipe pipe = readyPipe();
        EventBase base = open(virtualTime().errorHandler((event, error) -> {
            if (trace.size() < 3) {
                event.add(ms(50));
            } else {
                event.cancel();
                ((IoEvent) event).channel().close();
            }
        }));
        base.newIo(pipe.source(), READ, throwing("r")).persistent().add(ms(50));
        base.run();
        assertTrace("0 r [read]", "0 r [read]", "0 r [read]");
        assertFalse(pipe.source().isOpen());
    }

    @Test
    void withNoLoggerTheDefaultGoesToTheUncaughtExceptionHandler() throws InterruptedException {
        assertEquals(List.of(boom), uncaughtFrom(EventBase.builder().backend(backend())));
    }

    @Test
    void whatTheHandlerThrowsIsNotSwallowedEither() throws InterruptedException {
        var second = new IOException("handler");
        assertEquals(List.of(second), uncaughtFrom(realTime().errorHandler((event, error) -> {
            throw second;
        })));
        assertEquals(List.of(boom), List.of(second.getSuppressed()));
    }

    @Test
    void whereTheJvmWouldOnlyPrintItTheEventIsNamed() throws Exception {
        ChildJvm child = closeLater(new ChildJvm(ChildJvm.command(List.of(), Throws.class, backend())));
        assertContains(String.join("\n", child.finish(0)), "caught a failure in \"mine\"", "IOException: boom");
    }

    static final class Throws {
        private Throws() {}

        public static void main(String[] arguments) {
            try (EventBase base = EventBase.builder().backend(arguments[0]).build()) {
                base.newTimer((event, ready) -> {
                            throw new IOException("boom");
                        })
                        .named("mine")
                        .activate();
                base.run();
            }
        }
    }

    private List<Throwable> uncaughtFrom(EventBase.Builder builder) throws InterruptedException {
        EventBase base = open(builder);
        base.newTimer(throwing("t")).activate();
        base.execute(() -> note("goes on"));
        List<Throwable> uncaught = new ArrayList<>();
        Thread.ofPlatform()
                .uncaughtExceptionHandler((thread, error) -> uncaught.add(error))
                .start(base::run)
                .join();
        assertTrace("0 t [manual]", "0 goes on");
        return uncaught;
    }

    @Test
    void anInterruptThatACallbackUsedUpStillEndsTheRun() {
        EventBase base = open(virtualTime());
        base.newTimer((event, ready) -> {
                    Thread.currentThread().interrupt();
                    new CountDownLatch(1).await();
                })
                .persistent()
                .add(ms(1));
        assertEquals(RunResult.INTERRUPTED, base.run());
        assertTrue(Thread.interrupted());
        assertInstanceOf(InterruptedException.class, takeErrors().getFirst());
    }

    @Test
    void aChannelMadeBlockingAfterTheAddIsReportedAndCancelled() throws IOException {
        EventBase base = open(virtualTime());
        Pipe pipe = pipe();
        IoEvent reader = base.newIo(pipe.source(), READ, noting("r"));
        reader.add();
        pipe.source().configureBlocking(true);
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertFalse(reader.isPending());
        assertEquals(1, takeErrors().size());
    }

    @Test
    void aFailingBackendClosesTheBaseAndSaysWhy() {
        var broken = new IOException("the backend broke");
        var failing = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                throw broken;
            }
        };
        EventBase base = open(realTime().wrapBackend(failing::around));
        Future<?> future = base.asScheduledExecutor().schedule(() -> {}, 1, HOURS);
        assertEquals(RunResult.FAILED, base.run());
        assertEquals(List.of(broken), takeErrors());
        assertTrue(base.isClosed() && future.isCancelled());
        assertSame(
                broken,
                assertRefused(RejectedExecutionException.class, () -> base.execute(() -> {}), "failed")
                        .getCause());
    }

    @Test
    void onlyLackOfMemoryMakesTheLoopCallABackendAgain() {
        for (Error broken : List.of(new InternalError("the backend broke"), new StackOverflowError("so did this"))) {
            var failing = new CountingBackend() {
                @Override
                public void await(long timeoutNanos, Sink sink) {
                    if (waits.incrementAndGet() == 1) {
                        throw new OutOfMemoryError("this passes");
                    }
                    throw broken;
                }
            };
            EventBase base = open(realTime().wrapBackend(failing::around));
            base.schedule(ms(2000), () -> {});
            assertEquals(RunResult.FAILED, base.run());
            assertEquals(
                    List.of("this passes", broken.getMessage()),
                    takeErrors().stream().map(Throwable::getMessage).toList());
            assertTrue(base.isClosed());
        }
    }

    private Callback<Event> throwing(String name) {
        return (event, ready) -> {
            note(name, ready);
            throw boom;
        };
    }
}
