package io.tickloop.bench.net;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * One connection through a proxy, with a thread that sends as fast as it can and one that receives. Half of a round
 * goes to the target, and then half comes from it. An operation is 1,000 bytes.
 */
public record Proxy(Wire wire, int kilobytes) implements ConnectionJob {
    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        return through(servers.get());
    }

    public Workload through(ProxyServer server) throws IOException {
        return new Load(server);
    }

    private final class Load implements Workload {
        private final ExecutorService sender = Executors.newSingleThreadExecutor();
        private final int blocksEachWay = (int) (kilobytes * 1_000L / Payload.BLOCK_BYTES / 2);
        private final ProxyServer server;
        private final Client client;
        private final Client target;

        Load(ProxyServer server) throws IOException {
            this.server = server;
            try (ServerSocket listener = new ServerSocket()) {
                listener.bind(ProxyServer.ANY_LOOPBACK_PORT);
                listener.setSoTimeout(Client.PATIENCE_MILLIS);
                InetSocketAddress address = server.serveProxy((InetSocketAddress) listener.getLocalSocketAddress());
                client = wire.clientOn(Client.connect(address));
                target = new Client(Client.configured(listener.accept()));
            }
        }

        @Override
        public Sample round() throws IOException {
            ProxyServer.Meter meter = server.startMeter();
            transfer(client, target);
            transfer(target, client);
            return meter.stop(2L * blocksEachWay * Payload.BLOCK_BYTES / 1_000);
        }

        private void transfer(Client from, Client to) throws IOException {
            Future<Boolean> sending = sender.submit(() -> {
                for (int block = 0; block < blocksEachWay; block++) {
                    from.send(Payload.block(block));
                }
                return true;
            });
            for (int block = 0; block < blocksEachWay; block++) {
                to.expect(Payload.block(block));
            }
            Check.completes(sending);
        }

        @Override
        public void verify() throws IOException {
            client.sendEnd();
            target.expectEnd();
            target.sendEnd();
            client.expectEnd();
        }

        @Override
        public void close() throws IOException {
            try (server;
                    client;
                    target) {
                sender.shutdown();
            }
        }
    }
}
