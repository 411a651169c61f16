package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The heap has no room for the task that would wake a connection, and there is no caller who could try again. */
class LostWakeTest extends NetTest {
    private final OutOfMemoryError full = new OutOfMemoryError("no room for a task");
    private final AtomicInteger tasksToFail = new AtomicInteger();

    private EventBase starved() {
        return FullHeapBase.around(virtual(), () -> tasksToFail.getAndDecrement() > 0, full);
    }

    @Test
    void aTimeoutStillPasses() throws Exception {
        EventBase base = starved();
        Probe writer = probe();
        pair(base, deaf(), writer).write(new byte[2 * MIB]);
        runFor(base, seconds(1));

        tasksToFail.set(Integer.MAX_VALUE);
        runFor(base, seconds(100));
        tasksToFail.set(0);

        assertTrue(writer.closed.isDone(), "still open");
        assertCause(writer, SocketTimeoutException.class, "writeTimeout");
    }

    @Test
    void aRateLimitGoesOnGivingTurns() throws Exception {
        EventBase base = starved();
        ConnectionOptions limited = client().writeRate(RateLimit.shared(base, 10_000, 1000));
        List<Probe> readers = List.of(probe(), probe());
        for (Probe reader : readers) {
            pair(base, server(), reader, limited, probe()).write(noise(20_000));
        }
        runFor(base, seconds(1));

        tasksToFail.set(1);
        runFor(base, seconds(10));

        assertSame(full, errors.poll());
        readers.forEach(reader -> assertArrayEquals(noise(20_000), reader.received.toByteArray()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStageThatCannotHandItsBytesOverFailsTheConnection(boolean onLoop) throws Exception {
        EventBase base = starved();
        Probe writer = probe();
        Connection connection = pair(base, probe(), writer);
        var reply = new CompletableFuture<byte[]>();
        connection.writeLater(reply);
        runFor(base, seconds(1));

        Runnable complete = () -> {
            tasksToFail.set(3);
            reply.complete(bytes("reply"));
            tasksToFail.set(0);
        };
        if (onLoop) {
            base.execute(complete);
        } else {
            complete.run();
        }
        runFor(base, seconds(1));

        assertSame(full, writer.closed.getNow(null));
    }

    @Test
    void soDoesOneThatCompletesInItsOwnConnectionsOnWritable() throws Exception {
        EventBase base = starved();
        List<Connection> others = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            others.add(pair(base, probe(), probe()));
        }
        var reply = new CompletableFuture<byte[]>();
        Probe writer = probe().whenWritable(connection -> {
            others.forEach(Connection::pauseReading); // They use up the wakes that need no task.
            tasksToFail.set(3);
            reply.complete(bytes("reply"));
            tasksToFail.set(0);
        });
        Connection connection = pair(base, probe(), writer);
        runFor(base, seconds(1));
        connection.write(new byte[70_000]);
        connection.writeLater(reply);

        runFor(base, seconds(1));

        assertSame(full, writer.closed.getNow(null));
    }
}
