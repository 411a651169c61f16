package io.tickloop.bench.net;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A server writes a message of 1,000 bytes to all its connections, and the next when all clients have read that. An
 * operation is one message on one connection.
 *
 * @param messages those of one round
 */
public record Broadcast(int connections, int messages) implements ConnectionJob {
    private static final int MESSAGE_BYTES = 1_000;

    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        Server server = servers.get();
        InetSocketAddress address = server.serveSubscribers();
        List<Client> clients = new ArrayList<>();
        while (clients.size() < connections) {
            Client client = new Client(Client.connect(address));
            clients.add(client);
            client.expect(Hello.REPLY);
        }
        Closeable all = () -> {
            try (server) {
                for (Client client : clients) {
                    client.close();
                }
            }
        };
        return Workload.closing(all, () -> round(server, clients));
    }

    private Sample round(Server server, List<Client> clients) throws IOException {
        ProxyServer.Meter meter = server.startMeter();
        for (int index = 0; index < messages; index++) {
            byte[] message = Arrays.copyOf(Payload.block(index), MESSAGE_BYTES);
            server.broadcast(
                    ByteBuffer.allocateDirect(MESSAGE_BYTES).put(message).flip());
            for (Client client : clients) {
                client.expect(message);
            }
        }
        return meter.stop((long) messages * connections);
    }
}
