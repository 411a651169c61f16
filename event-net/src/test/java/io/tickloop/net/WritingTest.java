package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import io.tickloop.EventBase;
import io.tickloop.it.support.CountingBackend;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest extends NetTest {
    @Test
    void eachKindOfWriteIsCopiedAndConsumed() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe();
        pair(base, accepted, probe().whenOpen(connection -> {
            byte[] array = bytes("abcd");
            ByteBuffer direct = ByteBuffer.allocateDirect(2).put(bytes("ef")).flip();
            connection.write(array);
            connection.write(array, 1, 2);
            connection.write(direct);
            connection.write(ByteBuffer.wrap(array, 3, 1).asReadOnlyBuffer());
            assertFalse(direct.hasRemaining());
            assertThrows(IndexOutOfBoundsException.class, () -> connection.write(array, 3, 2));
            Arrays.fill(array, (byte) 0);
            connection.close();
        }));
        base.run();
        assertEquals("abcdbcefd", accepted.text());
    }

    @Test
    void whatATimerWritesHasGoneOutWhenItsRunEnds() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, probe(), probe());
        base.schedule(seconds(1), () -> {
            connection.write(bytes("a"));
            connection.write(bytes("b"));
            assertEquals(2, connection.bytesQueued());
            base.exit();
        });
        base.run();
        assertEquals(2, connection.bytesSent());
    }

    @Test
    void oneCallbackCanWriteToManyInTurn() throws Exception {
        EventBase base = virtual();
        List<Probe> readers = List.of(probe(), probe(), probe());
        List<Connection> writers = new ArrayList<>();
        for (Probe reader : readers) {
            writers.add(pair(base, reader, probe()));
        }
        base.schedule(seconds(1), () -> {
            for (int i = 0; i < 9; i++) {
                writers.get(i % 3).write(bytes("" + i));
            }
            writers.forEach(Connection::close);
        });
        base.run();
        assertEquals(
                List.of("036", "147", "258"), readers.stream().map(Probe::text).toList());
    }

    @Test
    void theMarksTurnWritabilityOffAndOn() throws Exception {
        EventBase base = virtual();
        Probe reader = deaf();
        Probe writer = probe().whenWritable(connection -> assertTrue(connection.bytesQueued() <= 100));
        Connection connection = pair(base, server(), reader, client().writeMarks(100, 1000), writer);
        connection.write(new byte[999]);
        assertTrue(connection.isWritable());
        connection.write(new byte[1]);
        assertFalse(connection.isWritable());
        connection.write(noise(MIB));
        runFor(base, seconds(1));
        assertEquals(List.of("open"), writer.calls);
        reader.opened.get().resumeReading();
        runFor(base, seconds(1));
        assertEquals(List.of("open", "writable"), writer.calls);
        assertTrue(connection.isWritable());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAcceptedConnectionIsHeldBackUnlessToldOtherwise(boolean holdBack) throws Exception {
        EventBase base = virtual();
        Probe accepted = probe().whenOpen(connection -> connection.write(noise(MIB)));
        Connection connection = pair(base, server().holdBack(holdBack), accepted, client(), deaf());
        connection.write(bytes("request"));
        runFor(base, seconds(1));
        assertEquals(holdBack ? "" : "request", accepted.text());
        connection.resumeReading();
        runFor(base, seconds(1));
        assertEquals("request", accepted.text());
    }

    @Test
    void aChannelThatIsWrappedAsAcceptedIsHeldBack() throws Exception {
        EventBase base = virtual();
        ServerSocketChannel door = closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX))
                .bind(unixAddress());
        Connection outgoing = Connection.wrap(base, SocketChannel.open(door.getLocalAddress()), client(), deaf());
        Probe accepted = probe();
        Connection.wrapAccepted(base, door.accept(), server(), accepted).write(noise(MIB));
        outgoing.write(bytes("request"));
        runFor(base, seconds(1));
        assertEquals("", accepted.text());
        outgoing.resumeReading();
        runFor(base, seconds(1));
        assertEquals("request", accepted.text());
    }

    @Test
    void pipelinedRequestsCostOneReadAndOneWrite() throws Exception {
        Path counters = Path.of("/proc/thread-self/io");
        assumeTrue(Files.isReadable(counters));
        EventBase base = started();
        Socket socket = dial(listen(base, server(), connection -> {
            while (connection.input().available() > 0) {
                connection.write(connection.input().readBytes(1));
            }
        }));
        Callable<Long> systemCalls = () -> Files.readAllLines(counters).stream()
                .filter(line -> line.startsWith("sysc"))
                .mapToLong(line -> Long.parseLong(line.substring(line.indexOf(' ') + 1)))
                .sum();
        assertEchoes(socket);
        long before = onLoop(base, systemCalls);
        for (int i = 0; i < 200; i++) {
            socket.getOutputStream().write(noise(16));
            assertArrayEquals(noise(16), socket.getInputStream().readNBytes(16));
        }
        long calls = onLoop(base, systemCalls) - before;
        assertTrue(calls < 2 * 200 + 100, calls + " reads and writes");
    }

    @Test
    void requestsLeftWhileUnwritableAreOfferedAgain() throws Exception {
        EventBase base = virtual();
        Probe outgoing = probe();
        Probe accepted = probe().whenData(connection -> {
            while (connection.isWritable() && connection.input().readLine(UTF_8) != null) {
                connection.write(new byte[70_000]);
            }
        });
        pair(base, accepted, outgoing).write(bytes("get\n".repeat(20)));
        runFor(base, seconds(1));
        assertEquals(20 * 70_000, outgoing.received.size());
    }

    @Test
    void anOutgoingConnectionIsNeverHeldBack() throws Exception {
        EventBase base = virtual();
        Probe outgoing = probe();
        Connection connection = pair(base, server(), echo(), client().holdBack(true), outgoing);
        connection.write(noise(bulk(4 * MIB)));
        connection.shutdownOutput();
        base.run();
        assertArrayEquals(noise(bulk(4 * MIB)), outgoing.received.toByteArray());
    }

    @Test
    void aWriteAfterACloseAShutdownOrAFailureIsDropped() throws Exception {
        EventBase base = virtual();
        for (Probe.Action ending :
                List.<Probe.Action>of(Connection::close, Connection::shutdownOutput, Connection::abort)) {
            Probe accepted = probe();
            Connection connection = pair(base, accepted, probe());
            runFor(base, seconds(1));
            ending.run(connection);
            assertFalse(connection.isWritable());
            assertFalse(connection.write(bytes("lost")));
            base.run();
            assertFalse(connection.write(new byte[0]));
            assertEquals("", accepted.text());
        }
    }

    @Test
    void otherThreadsWriteWholeAndInOrderWhateverTheSubmissionLimit() throws Exception {
        EventBase base = closeLater(builder().submissionLimit(1).build()).start();
        Probe accepted = probe();
        Socket socket = dial(listen(base, server(), accepted));
        Connection connection = accepted.opened.get();
        var release = new CountDownLatch(1);
        closeLater(release::countDown);
        var blocker = inBackground(() -> onLoop(base, () -> release.await(30, TimeUnit.SECONDS)));
        for (int i = 0; i < 10; i++) {
            base.executeUnlimited(() -> {});
        }
        List<FutureTask<Boolean>> writers = new ArrayList<>();
        for (int id = 0; id < 3; id++) {
            int writer = id;
            writers.add(inBackground(() -> {
                var message = ByteBuffer.allocate(8);
                for (int i = 0; i < 20_000; i++) {
                    assertTrue(connection.write(
                            message.clear().putInt(writer).putInt(i).flip()));
                    if (i == 1000) {
                        connection.pauseReading();
                        connection.resumeReading();
                        release.countDown();
                    }
                }
                return true;
            }));
        }
        for (var writer : writers) {
            assertTrue(writer.get());
        }
        connection.close();
        int[] next = new int[3];
        for (var all = ByteBuffer.wrap(socket.getInputStream().readAllBytes()); all.hasRemaining(); ) {
            assertEquals(next[all.getInt()]++, all.getInt());
        }
        assertArrayEquals(new int[] {20_000, 20_000, 20_000}, next);
        assertTrue(blocker.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tinyWritesCostNoMoreMemoryThanTheirBytes(boolean onTheLoop) throws Exception {
        EventBase base = started();
        Probe writer = probe();
        Connection connection = pair(base, server(), deaf(), client().maxQueuedOutput(MIB), writer);
        writer.opened.get();
        Callable<Long> flood = () -> {
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            byte[] one = {1};
            byte[] none = {};
            long before = threads.getCurrentThreadAllocatedBytes();
            while (connection.write(one) && connection.write(none)) {
                assertTrue(connection.bytesQueued() <= MIB + 1);
            }
            return threads.getCurrentThreadAllocatedBytes() - before;
        };
        if (onTheLoop) {
            assertTrue(onLoop(base, flood) < 2 * MIB);
        } else {
            // The loop stands still, since the tasks that wake it are garbage rather than memory that is held.
            assertTrue(onLoop(base, () -> inBackground(flood).get()) < 2 * MIB);
        }
        assertCause(writer, IOException.class, "maxQueuedOutput");
    }

    @Test
    void aRequestAndItsReplyCostNoGarbageAndNoChangeOfInterest() throws Exception {

        var counting = new CountingBackend();
        EventBase base = closeLater(builder().wrapBackend(counting::around).build());
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The JDK's selector and its TLS engine make garbage of their own.
        boolean makesGarbage = backend.equals("nio") || !isPlain();
        var meter = new ConnectionHandler() {
            int trips;
            long before;
            long least = Long.MAX_VALUE;
            int changesAtStart;

            @Override
            public void onData(Connection connection) {
                connection.write(connection.input());
                if (++trips == 1) {
                    changesAtStart = counting.changes.get();
                } else if (trips % 500 == 0) {
                    long allocated = threads.getCurrentThreadAllocatedBytes();
                    least = Math.min(least, allocated - before);
                    before = allocated;
                    if (least == 0 || trips == 100_000 || makesGarbage) {
                        base.breakLoop();
                    }
                }
            }
        };
        pair(
                        base,
                        server().readTimeout(seconds(30)),
                        connection -> connection.write(connection.input()),
                        client(),
                        meter)
                .write(bytes("ping"));
        base.run();
        assertEquals(meter.changesAtStart, counting.changes.get());
        assertTrue(makesGarbage || meter.least == 0, meter.least + " bytes in the best round");
    }
}
