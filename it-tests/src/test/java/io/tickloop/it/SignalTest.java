package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertContains;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Watcher;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real signals, sent to a child JVM that a line on its standard input steps forward. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class SignalTest extends OnEveryBackend {
    private static final int KILLED_BY_TERM = 128 + 15;

    private ChildJvm start(Class<?> main, String... flags) throws IOException {
        return closeLater(new ChildJvm(ChildJvm.command(List.of(flags), main, backend())));
    }

    private static void kill(String signal, ChildJvm child) throws Exception {
        assertEquals("ready", child.readLine());
        String pid = String.valueOf(child.process().pid());
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, pid)
                        .start()
                        .waitFor());
    }

    @Test
    void bothBasesAreToldAndThenTheEarlierHandlerIsBack() throws Exception {
        ChildJvm child = start(TwoBases.class);
        kill("TERM", child);
        assertEquals(
                List.of("first [signal]", "second [signal]"),
                Stream.of(child.readLine(), child.readLine()).sorted().toList());
        kill("TERM", child);
        assertEquals("second [signal]", child.readLine());
        kill("TERM", child);
        assertEquals(List.of("shutdown hook"), child.finish(KILLED_BY_TERM));
    }

    static final class TwoBases {
        private TwoBases() {}

        public static void main(String[] arguments) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
            var told = new Semaphore(0);
            Callback<Event> report = (event, ready) -> {
                System.out.println(Thread.currentThread().getName() + " " + ready);
                told.release();
            };
            EventBase.Builder builder = EventBase.builder().backend(arguments[0]);
            Watcher first = builder.name("first").build().start().newSignal(" sigTerm ", report);
            Watcher second = builder.name("second").build().start().newSignal("TERM", report);
            first.add();
            second.add();
            System.out.println("ready");
            told.acquire(2);
            first.cancel();
            System.out.println("ready");
            told.acquire();
            second.base().close();
            System.out.println("ready");
        }
    }

    @Tag("long")
    @Test
    void otherHandlersComeAndGoInAnyOrder() throws Exception {
        assumeTrue(backend().equals("nio"), "The backend has no part in this");
        int killedByUsr1 = 128 + (OS.LINUX.isCurrentOs() ? 10 : 30);
        assertEquals(
                List.of(
                        "726 orders",
                        "installed twice [other]",
                        "second watcher [watcher, watcher]",
                        "both gone [other]",
                        "burst 200 200",
                        "allocated 0",
                        "full heap: added false, told [other]",
                        "added again [watcher]",
                        "full heap: cancelled true, told [other]",
                        "ignored",
                        "chained over the default [other]"),
                start(SignalSharing.class, "-Xmx16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                        .finish(killedByUsr1));
    }

    @Tag("long")
    @Test
    void oneSignalInAFloodOfWakeUpsIsDelivered() throws Exception {
        ChildJvm child = start(Flooded.class);
        kill("USR1", child);
        assertEquals(List.of("got it"), child.finish(0));
    }

    static final class Flooded {
        private Flooded() {}

        public static void main(String[] arguments) {
            EventBase base = EventBase.builder().backend(arguments[0]).build().start();
            base.newSignal("USR1", (event, ready) -> {
                        System.out.println("got it");
                        base.exit();
                    })
                    .add();
            for (long i = 0; !base.isClosed(); i++) {
                if (i == 100_000) {
                    System.out.println("ready");
                }
                try {
                    base.execute(() -> {});
                } catch (RejectedExecutionException closed) {
                    return;
                }
            }
        }
    }

    @Tag("long")
    @Test
    void aSignalThatTheJvmWillNotHandOverIsRefusedAtTheAdd() throws Exception {
        assertContains(start(Reduced.class, "-Xrs").finish(0).getFirst(), "SIGTERM", "-Xrs", "pending false");
    }

    static final class Reduced {
        private Reduced() {}

        public static void main(String[] arguments) {
            try (EventBase base = EventBase.create()) {
                Watcher signal = base.newSignal("TERM", (event, ready) -> {});
                var refusal = assertThrows(IllegalArgumentException.class, signal::add);
                System.out.println(refusal.getMessage() + " pending " + signal.isPending());
            }
        }
    }

    @Test
    void keptAndUnknownSignalsAreRefused() {
        EventBase base = open(virtualTime());
        for (String kept : List.of("SEGV", "quit", "SIGUSR2")) {
            assertRefused(IllegalArgumentException.class, () -> base.newSignal(kept, noting("s")), "JVM keeps");
        }
        assertRefused(IllegalArgumentException.class, () -> base.newSignal("KILL", noting("s")), "No process can");
        assertRefused(
                IllegalArgumentException.class,
                () -> base.newSignal("NO\nPE", noting("s")),
                "no signal \"NO\\u000aPE\"");
    }

    @Test
    void signalsThatTheJdkWouldTakeBackAreRefused() {
        EventBase base = open(virtualTime());
        for (String child : List.of("CHLD", "sigcld")) {
            assertRefused(IllegalArgumentException.class, () -> base.newSignal(child, noting("s")), "Process.onExit()");
        }
        for (String kept : List.of("PROF", "BREAK")) {
            assertRefused(IllegalArgumentException.class, () -> base.newSignal(kept, noting("s")), "JVM keeps");
        }
    }

    @Test
    void aSignalEventCanTimeOut() {
        EventBase base = open(virtualTime());
        base.newSignal("WINCH", noting("s", 2)).add(ms(10));
        base.run();
        assertTrace("10 s [timeout]", "20 s [timeout]");
    }
}
