package io.tickloop.bench.net;

import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/**
 * One client after the other connects and sends one request of {@link Hello}, which the server answers before it
 * closes.
 *
 * @param connections those of one round
 */
public record ShortConnections(int connections) implements ConnectionJob {
    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        Server server = servers.get();
        InetSocketAddress address = server.serveHelloOnce();
        return Workload.closing(server, () -> {
            ProxyServer.Meter meter = server.startMeter();
            for (int i = 0; i < connections; i++) {
                try (Client client = new Client(Client.connect(address))) {
                    client.send(Hello.REQUEST);
                    client.expect(Hello.REPLY);
                    client.expectEnd();
                }
            }
            return meter.stop(connections);
        });
    }
}
