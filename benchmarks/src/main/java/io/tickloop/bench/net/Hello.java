package io.tickloop.bench.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Small HTTP requests, of which a server finds the end and which it answers with a constant. One thread visits the
 * connections in turn, takes the replies of each, and sends its next requests in one write.
 *
 * @param depth the requests in flight on each connection
 * @param requests those of one round
 */
public record Hello(Wire wire, int connections, int depth, int requests) implements ConnectionJob {
    static final byte[] REQUEST = "GET /hello HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII);
    static final byte[] REQUEST_END = "\r\n\r\n".getBytes(US_ASCII);
    static final byte[] REPLY =
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 13\r\n\r\nHello, world!".getBytes(US_ASCII);

    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        return new Load(servers.get());
    }

    private byte[] repeated(byte[] message) {
        return new String(message, US_ASCII).repeat(depth).getBytes(US_ASCII);
    }

    private final class Load implements Workload {
        private final Server server;
        private final List<Client> clients = new ArrayList<>();
        private final byte[] batch = repeated(REQUEST);
        private final byte[] replies = repeated(REPLY);

        Load(Server server) throws IOException {
            this.server = server;
            InetSocketAddress address = server.serveHello();
            while (clients.size() < connections) {
                clients.add(wire.clientOn(Client.connect(address)));
            }
        }

        @Override
        public Sample round() throws IOException {
            int laps = requests / (connections * depth);
            ProxyServer.Meter meter = server.startMeter();
            for (int lap = 0; lap <= laps; lap++) {
                for (Client client : clients) {
                    if (lap > 0) {
                        client.expect(replies);
                    }
                    if (lap < laps) {
                        client.send(batch);
                    }
                }
            }
            return meter.stop((long) laps * connections * depth);
        }

        @Override
        public void verify() throws IOException {
            for (Client client : clients) {
                client.sendEnd();
                client.expectEnd();
            }
        }

        @Override
        public void close() throws IOException {
            try (server) {
                for (Client client : clients) {
                    client.close();
                }
            }
        }
    }
}
