package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateLimitTest extends NetTest {
    /** Returns the reader of a connection that has a lot to send, limited in one direction. */
    private Probe flood(EventBase base, RateLimit limit, boolean reading, int bytes) throws IOException {
        Probe reader = probe();
        pair(
                        base,
                        reading ? server().readRate(limit) : server(),
                        reader,
                        reading ? client() : client().writeRate(limit),
                        probe())
                .write(noise(bytes));
        return reader;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLowRateWithFrequentRefillsIsExact(boolean reading) throws Exception {
        EventBase base = virtual();
        Probe reader = flood(base, RateLimit.perConnection(3000, 4), reading, 10_000);
        runFor(base, seconds(1));
        assertEquals(3000, reader.received.size(), 60);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHighRateIsReached(boolean reading) throws Exception {
        EventBase base = virtual();
        Probe reader = flood(base, RateLimit.perConnection(bulk(50_000_000), bulk(MIB)), reading, bulk(8 * MIB));
        runFor(base, Duration.ofMillis(105));
        assertEquals(bulk(5_000_000 + MIB), reader.received.size(), bulk(250_000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void longIdlenessEarnsOneBurst(boolean reading) throws Exception {
        EventBase base = virtual();
        RateLimit limit = RateLimit.perConnection(3000, 500);
        Probe reader = probe();
        Connection connection = pair(
                base,
                reading ? server().readRate(limit) : server(),
                reader,
                reading ? client() : client().writeRate(limit),
                probe());
        connection.write(new byte[1000]);
        runFor(base, Duration.ofDays(1));
        connection.write(new byte[10_000]);
        runFor(base, Duration.ofMillis(1));
        assertEquals(1500, reader.received.size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void busyMembersGetEqualShares(boolean reading) throws Exception {
        EventBase base = virtual();
        RateLimit limit = RateLimit.shared(base, 90_000, 2000);
        List<Probe> readers = List.of(
                flood(base, limit, reading, MIB), flood(base, limit, reading, MIB), flood(base, limit, reading, MIB));
        runFor(base, seconds(5));
        for (Probe reader : readers) {
            assertEquals(150_000, reader.received.size(), 3000);
        }
    }

    @Test
    void oneBusyMemberAmongIdleOnesGetsTheWholeRate() throws Exception {
        EventBase base = virtual();
        RateLimit limit = RateLimit.shared(base, 3000, 1500);
        Listener listener = Listener.open(base, unixAddress(), server().readRate(limit), () -> connection -> {});
        int idle = isPlain() ? 999 : 9;
        for (int i = 0; i < idle; i++) {
            Connection.connect(base, listener.address(), client(), probe());
            if (i % 100 == 0) {
                runFor(base, Duration.ofMillis(1));
            }
        }
        runFor(base, seconds(1));
        assertEquals(idle, listener.connections().size());
        assertTrue(base.timeUntilNextDeadline().orElse(seconds(1)).compareTo(Duration.ofMillis(100)) > 0);
        Probe reader = flood(base, limit, true, 10_000);
        runFor(base, Duration.ofMillis(505));
        assertEquals(1500 + 1500, reader.received.size(), 30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void timeoutsStandStillWhileThrottled(boolean reading) throws Exception {
        EventBase base = virtual();
        RateLimit limit = RateLimit.perConnection(1, 1);
        Duration brief = Duration.ofMillis(100);
        Probe reader = probe();
        Connection connection = pair(
                base,
                reading ? server().readRate(limit).readTimeout(brief) : server(),
                reader,
                reading ? client() : client().writeRate(limit).writeTimeout(brief),
                probe());
        connection.write(bytes("slow"));
        connection.close();
        base.run();
        assertEquals("slow", reader.text());
        assertNull(reader.closed.get());
    }

    @Test
    void aSharedLimitIsRefusedOnAnotherBase() {
        ConnectionOptions options = server().readRate(RateLimit.shared(virtual(), 1, 1));
        assertThrows(IllegalArgumentException.class, () -> listen(virtual(), options, probe()));
        assertThrows(IllegalArgumentException.class, () -> Connection.connect(virtual(), ANY_PORT, options, probe()));
    }
}
