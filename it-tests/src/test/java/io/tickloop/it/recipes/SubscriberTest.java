package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class SubscriberTest extends RecipeTest {
    private static final String HEADING = "A client that reconnects";

    private final List<String> log = new ArrayList<>();
    private final List<Long> losses = new ArrayList<>();
    private final List<Long> accepts = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();
    private Consumer<String> onLine = lines::add;
    private EventBase base;
    private SocketAddress address;

    @BeforeEach
    void openBase(@TempDir Path folder) {
        base = open(virtualTime());
        address = UnixDomainSocketAddress.of(folder.resolve("s"));
    }

    private void subscribe() throws Exception {
        Consumer<String> logging = message -> {
            log.add(message);
            losses.add(clock.elapsed().toMillis());
        };
        sample.call(sample.create(base, address, onLine, logging), "start");
    }

    /** Starts a server that does the same to each client, and notes the lines that they send. */
    private Listener serve(Consumer<io.tickloop.net.Connection> greeting) throws IOException {
        return Listener.open(base, address, ConnectionOptions.defaults(), () -> new ConnectionHandler() {
            @Override
            public void onOpen(io.tickloop.net.Connection client) {
                accepts.add(clock.elapsed().toMillis());
                greeting.accept(client);
            }

            @Override
            public void onData(io.tickloop.net.Connection client) {
                for (String line; (line = client.input().readLine(UTF_8)) != null; ) {
                    trace.add(line);
                }
            }
        });
    }

    private static void assertBacksOff(List<Long> times) {
        assertTrue(times.size() > 15, times::toString);
        long longest = 100;
        for (int i = 1; i < times.size(); i++, longest = Math.min(2 * longest, 30_000)) {
            long pause = times.get(i) - times.get(i - 1);
            assertTrue(pause >= longest / 2 && pause <= longest, times::toString);
        }
    }

    @Recipe(HEADING)
    void backsOffUntilTheServerIsThere() throws Exception {
        subscribe();
        runFor(base, Duration.ofMinutes(5));
        assertBacksOff(losses);

        serve(client -> client.write("one\nPING\ntwo\n".getBytes(UTF_8)));
        runFor(base, seconds(31));
        assertEquals(List.of("one", "two"), lines);
        assertTrace("PONG");
    }

    @Recipe(HEADING)
    void backsOffFromAServerThatHangsUpAtOnce() throws Exception {
        serve(client -> client.close());
        subscribe();
        runFor(base, Duration.ofMinutes(5));
        assertBacksOff(accepts);
    }

    @Recipe(HEADING)
    void leavesASilentServerAndStartsAfreshAfterAConnectionThatLasted() throws Exception {
        subscribe();
        runFor(base, Duration.ofMinutes(5));
        serve(client -> base.schedule(seconds(40), () -> client.write("PING\n".getBytes(UTF_8))));
        runFor(base, seconds(116));
        assertEquals(2, accepts.size());
        long pause = accepts.get(1) - accepts.get(0) - (40_000 + 45_000);
        assertTrue(pause >= 50 && pause <= 100, accepts::toString);
        assertTrue(log.getLast().contains("readTimeout"), log::toString);
    }

    @Recipe(HEADING)
    void refusesALineWithoutEnd() throws Exception {
        serve(client -> client.write(new byte[200_000]));
        subscribe();
        runFor(base, ms(1));
        assertTrue(log.getFirst().contains("maxUnreadInput"), log::toString);
    }

    @Recipe(HEADING)
    void stopsQuietlyWhenTheBaseClosesWhileItIsConnected() throws Exception {
        serve(client -> {});
        subscribe();
        runFor(base, seconds(1));
        base.close();
        assertEquals(1, accepts.size());
        assertEquals(List.of(), log);
    }

    @Recipe(HEADING)
    void stopsQuietlyWhenACallbackClosesTheBase() throws Exception {
        onLine = line -> base.close();
        serve(client -> client.write("bye\n".getBytes(UTF_8)));
        subscribe();
        base.run();
        assertTrue(base.isClosed());
        assertEquals(List.of(), log);
    }

    @Recipe(HEADING)
    void stopsQuietlyWhenTheBaseClosesDuringAPauseOrBeforeAnAttempt() throws Exception {
        subscribe();
        runFor(base, ms(1));
        base.close();
        subscribe();
        assertEquals(1, log.size(), log::toString);
    }
}
