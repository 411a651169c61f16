package io.tickloop.it.exhaustion;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.Invariants;
import io.tickloop.it.support.Backends;
import io.tickloop.it.support.ChildJvm;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Child JVMs in which calls are made at every depth up to the end of the stack. */
class RealStackTest {
    static Stream<Arguments> modes() {
        return Stream.concat(
                Backends.all().stream().map(backend -> Arguments.of(backend, "-XX:+TieredCompilation", 4)),
                Stream.of(
                        Arguments.of(Backends.all().getFirst(), "-XX:TieredStopAtLevel=1", 3),
                        Arguments.of(Backends.all().getFirst(), "-Dtickloop.test.pageSize=65536", 4)));
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("modes")
    void aCallEitherOverflowsAndChangesNothingOrTakesEffect(String backend, String mode, int rounds) throws Exception {
        List<String> flags = List.of(mode, "-Xss256k", "-XX:-StackTraceInThrowable");
        try (var child = new ChildJvm(ChildJvm.command(flags, Recursion.class, backend, "" + rounds))) {
            assertEquals(List.of("passed"), child.finish(0));
        }
    }

    @Test
    void soItDoesInTheInterpreter() throws Exception {
        aCallEitherOverflowsAndChangesNothingOrTakesEffect(Backends.all().getFirst(), "-Xint", 1);
    }

    static final class Recursion {
        private static final int KINDS = 7;

        /** An overflow is slow, so only one frame in so many tries. That is still finer than any window for harm. */
        private static final int STRIDE = 3;

        private static final AtomicInteger ran = new AtomicInteger();
        private static final Runnable COUNT = ran::incrementAndGet;

        private final EventBase base;
        private final ScheduledExecutorService executor;
        private final Event[] timers = new Event[40];
        private int kind;
        private int frames;
        private int calls;
        private int accepted;
        private int overflows;

        private Recursion(EventBase base) {
            this.base = base;
            this.executor = base.asScheduledExecutor();
        }

        public static void main(String[] arguments) throws Exception {
            try (EventBase base =
                    EventBase.builder().backend(arguments[0]).build().start()) {
                var recursion = new Recursion(base);
                for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
                    for (int kind = 0; kind < KINDS; kind++) {
                        int chosen = kind;
                        if (round == 2) {
                            recursion.compile(kind);
                            CompletableFuture.runAsync(() -> recursion.compile(chosen), base)
                                    .get();
                        }
                        recursion.play(kind);
                        CompletableFuture.runAsync(() -> recursion.play(chosen), base)
                                .get();
                        while (ran.get() < recursion.accepted) {
                            LockSupport.parkNanos(50_000);
                        }
                    }
                }
                Invariants.check(base, List.of());
                recursion.executor.close();
                assertEquals(recursion.accepted, ran.get());
                assertTrue(recursion.overflows > 0 && base.statistics().pendingTimers() == 0);
            }
            System.out.println("passed");
        }

        /** Has the JIT compile the calls, whose frames and checks of the stack are then quite different. */
        private void compile(int chosen) {
            for (int i = 0; i < 300; i++) {
                prepare(chosen);
                Stream.of(timers).forEach(this::call);
            }
        }

        private void play(int chosen) {
            prepare(chosen);
            descend();
        }

        private void prepare(int chosen) {
            kind = chosen;
            calls = 0;
            Arrays.setAll(timers, i -> base.newTimer((event, ready) -> ran.incrementAndGet()));
            if (kind == 3) {
                Stream.of(timers).forEach(timer -> timer.add(1, HOURS));
            }
        }

        /** Goes to the end of the stack. On the way back, frames try the call, until enough have succeeded. */
        @SuppressWarnings("InfiniteRecursion")
        private void descend() {
            try {
                descend();
            } catch (StackOverflowError end) {
                overflows++;
            }
            if (calls < timers.length && frames++ % STRIDE == 0) {
                call(timers[calls]);
                calls++;
            }
        }

        /** Nothing after the call needs stack. An event whose call overflowed gets the next one. */
        @SuppressWarnings("FutureReturnValueIgnored")
        private void call(Event timer) {
            boolean wasPending = false;
            switch (kind) {
                case 0 -> base.execute(COUNT);
                case 1 -> base.schedule(calls, MICROSECONDS, COUNT);
                case 2 -> wasPending = timer.add(calls, MICROSECONDS);
                case 3 -> wasPending = !timer.cancel();
                case 4 -> timer.activate();
                case 5 -> executor.execute(COUNT);
                default -> executor.schedule(COUNT, calls, MICROSECONDS);
            }
            // A call that threw and still took effect shows here, or as a run too many.
            accepted += wasPending ? -1_000_000 : kind == 3 ? 0 : 1;
        }
    }
}
