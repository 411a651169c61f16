package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * A cache that speaks the Redis protocol. Keys, values and replies are strings of one character for each byte, as in
 * ISO 8859-1, so any bytes come back unchanged.
 */
final class CacheServer implements ConnectionHandler {
    private static final ConnectionOptions OPTIONS = ConnectionOptions.defaults()
            .maxUnreadInput(CacheRequests.LARGEST_REQUEST_BYTES)
            .closeTimeout(Duration.ofSeconds(1))
            .maxConnections(10_000);

    private final CacheRequests requests = new CacheRequests();
    private final CacheCommands commands;

    private CacheServer(CacheCommands commands) {
        this.commands = commands;
    }

    public static void main(String[] arguments) throws IOException {
        SocketAddress address = new Settings(arguments, "host", "port").listeningAddress();
        try (EventBase base = EventBase.create()) {
            Listener listener = open(base, address);
            String hint = "redis-cli -h " + Servers.host(listener) + " -p " + Servers.port(listener);
            Servers.run(base, listener, "Caching until Ctrl-C. Try: " + hint);
        }
    }

    static Listener open(EventBase base, SocketAddress address) throws IOException {
        var commands = new CacheCommands(new CacheStore(base));
        return Listener.open(base, address, OPTIONS, () -> new CacheServer(commands));
    }

    @Override
    public void onData(Connection client) {
        try {
            // Requests that are left when the queue is full are offered again once it has drained.
            while (client.isWritable()) {
                List<String> request = requests.next(client.input());
                if (request == null) {
                    return;
                }
                client.write(commands.run(request).getBytes(ISO_8859_1));
            }
        } catch (ProtocolException broken) {
            // Nobody knows where the next request starts.
            client.write(("-ERR Protocol error: " + broken.getMessage() + "\r\n").getBytes(ISO_8859_1));
            client.close();
        }
    }
}
