package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.ChildJvm;
import io.tickloop.it.support.OnEveryBackend;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A channel or an idle callback that throws rests, and is then watched again. */
class RestingTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    /** Notes the time of each run, throws in so many of them, and cancels the event in the next. */
    private Callback<Event> throwing(int runs) {
        return (event, ready) -> {
            trace.add(clock.elapsed().toMillis() + (ready.isTimeout() ? " timeout" : ""));
            if (trace.size() <= runs) {
                throw new IOException("planned");
            }
            event.cancel();
        };
    }

    private void assertRuns(String times, int failures) {
        assertEquals(times, String.join(", ", trace));
        assertEquals(failures, takeErrors().size());
    }

    @Test
    void theRestDoublesFromAMillisecondToASecond() throws IOException {
        base.newIo(readyPipe().source(), READ, throwing(12)).persistent().add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertRuns("0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 1023, 2023, 3023", 12);
    }

    @Test
    void anIdleCallbackRestsToo() {
        base.newIdle(throwing(3)).add();
        base.run();
        assertRuns("0, 1, 3, 7", 3);
    }

    @Test
    void anIdleCallbackRunsInTheTurnInWhichItsRestEnds() {
        base.newIdle(throwing(1)).add();
        base.runNonBlocking();
        clock.advance(ms(1));
        base.runNonBlocking();
        assertRuns("0, 1", 1);
    }

    @Test
    void itStaysPendingAndCanBeCancelledWhileItRests() throws IOException {
        IoEvent reader = base.newIo(readyPipe().source(), READ, throwing(99)).persistent();
        reader.add();
        base.schedule(ms(5), () -> assertTrue(reader.isPending() && reader.cancel()));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertRuns("0, 1, 3", 3);
    }

    @Test
    void aRunThatReturnsStartsTheDoublingAnew() throws IOException {
        base.newIo(readyPipe().source(), READ, (event, ready) -> {
                    trace.add("" + clock.elapsed().toMillis());
                    if (trace.size() == 6) {
                        event.cancel();
                    } else if (trace.size() != 4) {
                        throw new IOException("planned");
                    }
                })
                .persistent()
                .add();
        base.run();
        assertRuns("0, 1, 3, 7, 7, 8", 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 10})
    void theTimeoutIsNotRestartedAndBeatsReadinessAndEndsTheEventIfItThrows(int timeout) throws IOException {
        IoEvent reader = base.newIo(readyPipe().source(), READ, throwing(99)).persistent();
        reader.add(base.commonTimeout(ms(timeout)));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertRuns(timeout == 7 ? "0, 1, 3, 7 timeout" : "0, 1, 3, 7, 10 timeout", timeout == 7 ? 4 : 5);
        assertFalse(reader.isPending());
    }

    @Test
    void oneFailureInATimeoutDoesNotEndTheEvent() throws IOException {
        base.newIo(pipe().source(), READ, throwing(1)).persistent().add(ms(10));
        base.run();
        assertRuns("10 timeout, 10 timeout", 1);
    }

    @Test
    void aOneShotThatAddsItselfAndThenThrowsDoesNotSpin() throws IOException {
        Callback<Event> failing = throwing(4);
        base.newIo(readyPipe().source(), READ, (event, ready) -> {
                    event.add(ms(5));
                    failing.run(event, ready);
                })
                .add();
        base.run();
        assertRuns("0, 1, 3, 7, 12 timeout", 4);
    }

    @Test
    void aChannelThatIsClosedDuringTheRestIsTold() throws IOException {
        Pipe pipe = readyPipe();
        base.newIo(pipe.source(), READ, (event, ready) -> {
                    note("r", ready);
                    if (!ready.isClosed()) {
                        base.newTimer((timer, due) -> pipe.source().close()).activate();
                        throw new IOException("planned");
                    }
                })
                .persistent()
                .add();
        base.run();
        assertTrace("0 r [read]", "0 r [closed]");
        assertEquals(1, takeErrors().size());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theGuidesAcceptorResumesAfterRunningOutOfDescriptors() throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 128 && exec \"$@\"", "sh"));
        command.addAll(ChildJvm.command(List.of(), Acceptor.class, backend()));
        assertEquals(
                List.of("Too many open files", "accepted"),
                closeLater(new ChildJvm(command)).finish(0));
    }

    static final class Acceptor {
        private Acceptor() {}

        public static void main(String[] arguments) throws IOException {
            List<Closeable> fillers = new ArrayList<>();
            var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            server.configureBlocking(false);
            EventBase base = EventBase.builder()
                    .backend(arguments[0])
                    .errorHandler((event, error) -> {
                        System.out.println(error.getMessage());
                        for (Closeable filler : fillers) {
                            filler.close();
                        }
                    })
                    .build();
            base.newIo(server, READ, (event, ready) -> {
                        server.accept().close();
                        System.out.println("accepted");
                        event.cancel();
                    })
                    .persistent()
                    .add();
            base.runNonBlocking();
            try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
                assertThrows(IOException.class, () -> {
                    while (client.isOpen()) {
                        fillers.add(DatagramChannel.open());
                    }
                });
                base.run();
            }
        }
    }
}
