package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The limits and timeouts, with their defaults, on virtual time. */
class LimitsTest extends NetTest {
    @Test
    void unreadInputMayReachTheLimitButNotPassIt() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe().whenData(connection -> {});
        Connection connection = pair(base, accepted, probe());
        connection.write(new byte[MIB]);
        runFor(base, seconds(1));
        assertFalse(accepted.closed.isDone());
        connection.write(new byte[1]);
        base.run();
        assertCause(accepted, IOException.class, "maxUnreadInput");
    }

    @Test
    void queuedOutputDoesNotCountItsLargestWrite() throws Exception {
        EventBase base = virtual();
        Probe writer = probe();
        Connection connection = Connection.connect(base, unixAddress(), client(), writer);
        assertTrue(connection.write(new byte[8 * MIB]));
        assertTrue(connection.write(new byte[17 * MIB]));
        assertTrue(connection.write(new byte[8 * MIB]));
        assertFalse(connection.write(new byte[1]));
        base.run();
        assertCause(writer, IOException.class, "maxQueuedOutput");
    }

    @Test
    void theNextLargestWriteIsExemptOnceTheLargestHasGone() throws Exception {
        EventBase base = virtual();
        Probe reader = probe();
        reader.whenData(connection -> {
            reader.collect(connection);
            if (reader.received.size() >= 2 * MIB) {
                connection.pauseReading();
            }
        });
        Connection connection = pair(base, server(), reader, client().maxQueuedOutput(2 * MIB - 1), probe());
        connection.write(new byte[2 * MIB]);
        connection.write(new byte[2 * MIB - 1]);
        runFor(base, seconds(1));
        assertTrue(connection.write(new byte[MIB]));
        assertTrue(connection.write(new byte[MIB - 1]));
        assertFalse(connection.write(new byte[MIB]));
    }

    @Test
    void aPeerThatAcceptsNothingTimesOut() throws Exception {
        EventBase base = virtual();
        Probe writer = probe();
        Connection connection = pair(base, deaf(), writer);
        base.schedule(seconds(1), () -> connection.write(new byte[MIB]));
        runFor(base, seconds(200));
        assertCause(writer, SocketTimeoutException.class, "writeTimeout", "60 s");
        assertClosedAt(seconds(61), writer);
    }

    @Test
    void aSlowButSteadyPeerDoesNotTimeOut() throws Exception {
        EventBase base = virtual();
        Probe writer = probe();
        Probe reader = probe().whenData(connection -> {
            connection.input().skip(connection.input().available());
            connection.pauseReading();
            base.schedule(seconds(50), connection::resumeReading);
        });
        Connection connection = pair(base, reader, writer);
        int size = isPlain() ? 64 * MIB : 2 * MIB;
        connection.write(new byte[size]);
        connection.close();
        base.run();
        assertNull(writer.closed.get());
        assertEquals(size, reader.opened.get().bytesReceived());
    }

    @Test
    void thereIsNoReadTimeoutByDefaultAndOneCanBeSetLater() throws Exception {
        EventBase base = virtual();
        Probe outgoing = probe();
        Connection connection = pair(base, probe(), outgoing);
        runFor(base, seconds(1000));
        connection.readTimeout(seconds(5));
        runFor(base, seconds(1));
        connection.readTimeout(ConnectionOptions.NO_TIMEOUT);
        runFor(base, seconds(999));
        connection.readTimeout(seconds(7));
        base.run();
        assertCause(outgoing, SocketTimeoutException.class, "readTimeout", "7 s");
        assertClosedAt(seconds(2007), outgoing);
    }

    @Test
    void theWriteTimeoutCanBeChanged() throws Exception {
        EventBase base = virtual();
        Probe writer = probe();
        Connection connection = pair(base, deaf(), writer);
        base.schedule(seconds(1), () -> connection.write(new byte[MIB]));
        base.schedule(seconds(10), () -> connection.writeTimeout(seconds(2)));
        runFor(base, seconds(100));
        assertClosedAt(seconds(12), writer);
    }

    @Test
    void onlyReceivedBytesRestartTheReadTimeoutAndAPauseStopsIt() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe();
        Connection connection = pair(base, server().readTimeout(seconds(10)), accepted, client(), probe());
        base.schedule(seconds(8), () -> connection.write(bytes("x")));
        base.schedule(seconds(10), () -> accepted.opened.join().write(new byte[MIB]));
        base.schedule(seconds(12), () -> accepted.opened.join().pauseReading());
        base.schedule(seconds(112), () -> accepted.opened.join().resumeReading());
        base.run();
        assertClosedAt(seconds(118), accepted);
    }

    @Test
    void theReadTimeoutStandsStillWhileHeldBack() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe().whenOpen(connection -> connection.write(new byte[MIB]));
        Connection connection = pair(base, server().readTimeout(seconds(10)), accepted, client(), deaf());
        base.schedule(seconds(50), connection::resumeReading);
        base.run();
        assertClosedAt(seconds(60), accepted);
    }

    @Test
    void aCloseWaitsFiveSecondsFromItsLastByteForThePeersEnd() throws Exception {
        EventBase base = virtual();
        Probe closer = probe();
        Probe reader = deaf().whenEnd(connection -> {});
        Connection connection = pair(base, server(), reader, client().readTimeout(seconds(1)), closer);
        connection.write(new byte[MIB]);
        connection.close();
        base.schedule(seconds(20), () -> reader.opened.join().resumeReading());
        runFor(base, seconds(100));
        assertClosedAt(seconds(25), closer);
        assertNull(closer.closed.get());
    }

    @Test
    void badValuesAreRefusedByName() {
        ConnectionOptions options = server();
        Map.<String, Runnable>of(
                        "readTimeout", () -> options.readTimeout(Duration.ZERO),
                        "connectTimeout", () -> options.connectTimeout(seconds(-1)),
                        "maxUnreadInput", () -> options.maxUnreadInput(0),
                        "maxQueuedOutput", () -> options.maxQueuedOutput(-1),
                        "maxConnections", () -> options.maxConnections(0),
                        "low mark", () -> options.writeMarks(10, 10),
                        "SO_LINGER", () -> options.socketOption(StandardSocketOptions.SO_LINGER, 5),
                        "bytesPerSecond", () -> RateLimit.perConnection(0, 1),
                        "host", () -> Connection.connect(virtual(), " ", 1, options, probe()),
                        "port", () -> Connection.connect(virtual(), "127.0.0.1", 70_000, options, probe()))
                .forEach((name, call) -> assertTrue(
                        assertThrows(IllegalArgumentException.class, call::run)
                                .getMessage()
                                .contains(name),
                        name));
    }
}
