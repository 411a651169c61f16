package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests whose servers and clients share a base under virtual time. Unix sockets have no timers of their own. */
@Timeout(60)
abstract class VirtualNetwork {
    private final List<Throwable> errors = new ArrayList<>();
    final EventBase base = VirtualTime.builder(new ManualClock())
            .errorHandler((event, error) -> errors.add(error))
            .build();

    @TempDir
    Path folder;

    @AfterEach
    void nothingWasThrown() {
        base.close();
        assertEquals(List.of(), errors);
    }

    SocketAddress socket(String name) {
        return UnixDomainSocketAddress.of(folder.resolve(name));
    }

    void pass(Duration time) {
        base.exitAfter(time);
        base.run();
    }

    /** Virtual time moves only once no channel is ready, so after any of it, all that was sent has been served. */
    void settle() {
        pass(Duration.ofNanos(1));
    }

    /** Sends and collects strings of one character for each byte. */
    final class Client implements ConnectionHandler {
        private final StringBuilder heard = new StringBuilder();
        final Connection connection;
        boolean closed;

        Client(Listener server) {
            connection = Connection.connect(base, server.address(), ConnectionOptions.defaults(), this);
        }

        @Override
        public void onData(Connection server) {
            heard.append(new String(server.input().readBytes(server.input().available()), ISO_8859_1));
        }

        @Override
        public void onClose(Connection server, Throwable cause) {
            closed = true;
        }

        void send(String bytes) {
            connection.write(bytes.getBytes(ISO_8859_1));
        }

        String ask(String bytes) {
            send(bytes);
            return news();
        }

        /** What came since the last call. */
        String news() {
            settle();
            String news = heard.toString();
            heard.setLength(0);
            return news;
        }
    }
}
