package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.OnEveryBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A base among the other threads of a process, and at its end. */
class ProcessTest extends OnEveryBackend {
    private static final ThreadFactory DAEMONS =
            Thread.ofPlatform().daemon().name("mine-", 0).factory();

    @Test
    void theDefaultThreadsInheritNoThreadLocals() throws Exception {
        var request = new InheritableThreadLocal<String>();
        request.set("one user's request");
        var inDetector = new CompletableFuture<Optional<String>>();
        EventBase base =
                open(realTime().detectStalls(ms(1), stall -> inDetector.complete(Optional.ofNullable(request.get()))));
        assertNull(onLoop(base.start(), request::get));
        block(base);
        assertEquals(Optional.empty(), inDetector.get());
    }

    @Test
    void theFactoryMakesTheThreadsOfStartTheExecutorAndGroups() throws Exception {
        EventBase.Builder builder = realTime().threadFactory(DAEMONS);
        List<EventBase> bases =
                new ArrayList<>(closeLater(builder.buildGroup(2)).bases());
        bases.add(open(builder).start());
        bases.add(EventBase.of(closeLater(builder.buildScheduledExecutor())));
        for (EventBase base : bases) {
            Thread thread = onLoop(base, Thread::currentThread);
            assertTrue(thread.isDaemon() && thread.getName().startsWith("mine-"), thread::toString);
        }
    }

    @Test
    void aFactoryOfVirtualThreadsWorks() throws Exception {
        EventBase base =
                open(realTime().threadFactory(Thread.ofVirtual().factory())).start();
        assertTrue(onLoop(base, () -> Thread.currentThread().isVirtual()));
    }

    @Test
    void aThreadThatIsRefusedOrCannotStartChangesNothing() {
        EventBase refused = open(realTime().threadFactory(run -> null));
        assertRefused(IllegalStateException.class, refused::start, "thread factory has refused");
        EventBase failing = open(realTime().threadFactory(run -> new Thread(run) {
            @Override
            public void start() {
                throw new OutOfMemoryError("unable to create native thread");
            }
        }));
        assertThrows(OutOfMemoryError.class, failing::start);
        for (EventBase base : List.of(refused, failing)) {
            base.execute(() -> note("runs"));
            assertEquals(RunResult.NOTHING_PENDING, base.run());
        }
        assertTrace("0 runs", "0 runs");
    }

    @Test
    void shutdownHooksDoNotWaitForACallbackThatHasCalledExit() throws Exception {
        ChildJvm child = closeLater(new ChildJvm(ChildJvm.command(List.of(), Exits.class, backend())));
        assertEquals(
                List.of("base", "cancelAndWait", "closer from before", "executor", "group true"),
                child.finish(7).stream().sorted().toList());
    }

    static final class Exits {
        private Exits() {}

        public static void main(String[] arguments) throws Exception {
            EventBaseGroup group = EventBase.builder().backend(arguments[0]).buildGroup(2);
            EventBase base = group.bases().getFirst();
            ScheduledExecutorService executor = base.asScheduledExecutor();
            var entered = new CountDownLatch(1);
            var closer = new Thread(base::close);
            Event exits = base.newTimer((event, ready) -> {
                executor.execute(() -> {});
                entered.countDown();
                while (closer.getState() != Thread.State.WAITING) {
                    Thread.onSpinWait();
                }
                System.exit(7);
            });
            atShutdown(base::close, () -> "base");
            atShutdown(exits::cancelAndWait, () -> "cancelAndWait");
            atShutdown(closer::join, () -> "closer from before");
            atShutdown(executor::close, () -> "executor");
            atShutdown(group::close, () -> "group " + group.bases().getLast().isClosed());
            exits.activate();
            entered.await();
            closer.start();
        }

        private static void atShutdown(Executable wait, Supplier<String> line) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                assertDoesNotThrow(wait);
                System.out.println(line.get());
            }));
        }
    }
}
