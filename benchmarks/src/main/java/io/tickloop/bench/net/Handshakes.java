package io.tickloop.bench.net;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/**
 * One client after the other connects, makes a full TLS handshake, has one request of {@link Hello} answered, and
 * closes.
 *
 * @param connections those of one round
 */
public record Handshakes(int connections) implements ConnectionJob {
    @Override
    public Wire wire() {
        return Wire.TLS;
    }

    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        Server server = servers.get();
        InetSocketAddress address = server.serveHello();
        return Workload.closing(server, () -> {
            long before = TlsClients.fullHandshakes();
            ProxyServer.Meter meter = server.startMeter();
            for (int i = 0; i < connections; i++) {
                visit(address);
            }
            Sample sample = meter.stop(connections);
            Check.equal(connections, TlsClients.fullHandshakes() - before, "full handshakes");
            return sample;
        });
    }

    private static void visit(InetSocketAddress address) throws IOException {
        try (Client client = new Client(TlsClients.secureWithNewSession(Client.connect(address)))) {
            client.send(Hello.REQUEST);
            client.expect(Hello.REPLY);
            client.sendEnd();
            client.expectEnd();
        }
    }
}
