package io.tickloop.bench.net;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What an echo server holds for each connection that has fallen idle: live heap and direct buffers, without the
 * clients' sockets and what the server had after its first connection. The growth is the difference to connections that
 * have carried one small request.
 *
 * @param bytes what each connection carries, half in each direction
 */
public record Idle(int connections, int bytes) implements ConnectionJob {
    /** There are fewer connections with little traffic, to save time. */
    private static final int SHARE_OF_LIGHT = 9;

    private record Size(double heap, double direct) {
        double total() {
            return heap + direct;
        }
    }

    @Override
    public Workload open(Supplier<Server> servers) {
        List<byte[]> heavy = new ArrayList<>();
        while (2 * heavy.size() * Payload.BLOCK_BYTES < bytes) {
            heavy.add(Payload.block(heavy.size()));
        }
        return () -> {
            Size used = measure(servers.get(), connections, heavy);
            Size fresh = measure(servers.get(), connections / SHARE_OF_LIGHT, List.of(Hello.REQUEST));
            return new Sample(Map.of(
                    Metric.FOOTPRINT, used.total(),
                    Metric.DIRECT, used.direct(),
                    Metric.GROWTH, used.total() - fresh.total()));
        };
    }

    private Size measure(Server server, int count, List<byte[]> traffic) throws IOException {
        List<Socket> sockets = new ArrayList<>(count + 1);
        long heap;
        long direct;
        try (server) {
            InetSocketAddress address = server.serveEcho();
            sockets.add(carry(address, traffic));
            heap = -liveHeap();
            direct = -server.directBytes();
            while (sockets.size() <= count) {
                sockets.add(carry(address, traffic));
            }
            heap += liveHeap();
            direct += server.directBytes();
            Check.equal(sockets.size(), server.connections(), "connections that are still open");
        }
        heap -= release(sockets);
        return new Size((double) heap / count, (double) direct / count);
    }

    /** Only the bare socket is kept, since the clients' buffers would fill the heap. */
    private static Socket carry(InetSocketAddress address, List<byte[]> traffic) throws IOException {
        Socket socket = Client.connect(address);
        Client client = new Client(socket);
        for (byte[] block : traffic) {
            client.send(block);
            client.expect(block);
        }
        return socket;
    }

    /** Closes the clients' sockets, and returns the heap that they took. */
    private static long release(List<Socket> sockets) throws IOException {
        long before = liveHeap();
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
        return before - liveHeap();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
