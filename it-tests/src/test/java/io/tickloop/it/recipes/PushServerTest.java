package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import io.tickloop.net.ListenerStatistics.Failure;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Beside each dead subscriber is the page's own client, which must get every line and never be dropped. */
class PushServerTest extends RecipeTest {
    private static final String HEADING = "Dead subscribers in a push server";
    private static final String LONG_LINE = "x".repeat(10_000);

    private final List<String> published = new ArrayList<>();
    private final List<String> received = new ArrayList<>();
    private EventBase base;
    private Object server;
    private Listener listener;
    private SocketChannel dead;

    @BeforeEach
    void startServerAndSubscribers(@TempDir Path folder) throws Exception {
        base = open(virtualTime());
        var address = UnixDomainSocketAddress.of(folder.resolve("s"));
        server = sample.create(base, address);
        listener = (Listener) sample.field(server, "listener");

        Sample client = Sample.ALL.get(new Sample.Place("A client that reconnects", 1));
        Consumer<String> onLine = received::add;
        Consumer<String> log = trace::add;
        client.call(client.create(base, address, onLine, log), "start");
        dead = closeLater(SocketChannel.open(address));
        dead.configureBlocking(false);
        runFor(base, ms(1));
    }

    private void publish(String line) throws Exception {
        published.add(line);
        sample.call(server, "publish", line);
        runFor(base, ms(1));
    }

    private void keepSending() {
        base.newTimer((event, ready) -> {
                    try {
                        dead.write(ByteBuffer.wrap("PONG\n".getBytes(UTF_8)));
                    } catch (IOException dropped) {
                        event.cancel();
                    }
                })
                .persistent()
                .add(seconds(1));
    }

    private void assertOnlyTheDeadOneIsDropped(Failure kind) {
        assertEquals(1, listener.statistics().failures(kind));
        runFor(base, Duration.ofMinutes(5));
        assertEquals(1, listener.statistics().open());
        assertEquals(2, listener.statistics().accepted());
        assertEquals(published, received);
        assertTrace();
    }

    @Recipe(HEADING)
    void oneThatAnswersNoPingIsDroppedAfter45Seconds() throws Exception {
        publish("news");
        runFor(base, seconds(44));
        assertEquals(2, listener.statistics().open());
        runFor(base, seconds(1));
        assertOnlyTheDeadOneIsDropped(Failure.TIMEOUT);
    }

    @Recipe(HEADING)
    void oneThatSendsButDoesNotReadIsDroppedByTheWriteTimeout() throws Exception {
        keepSending();
        while (listener.statistics().bytesBuffered() == 0) {
            publish(LONG_LINE);
        }
        runFor(base, seconds(29));
        assertEquals(2, listener.statistics().open());
        runFor(base, seconds(9));
        assertOnlyTheDeadOneIsDropped(Failure.TIMEOUT);
    }

    @Recipe(HEADING)
    void oneThatFallsBehindIsDroppedAtOneMebibyte() throws Exception {
        while (listener.statistics().open() == 2) {
            assertTrue(listener.statistics().bytesBuffered() <= (1 << 20) + LONG_LINE.length() + 1);
            publish(LONG_LINE);
        }
        assertOnlyTheDeadOneIsDropped(Failure.LIMIT);
        List<Throwable> reported = takeErrors();
        assertEquals(1, reported.size());
        assertTrue(reported.getFirst().getMessage().contains("maxQueuedOutput"), reported::toString);
    }
}
