package io.tickloop.bench.io;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Loads an echo server from a bare {@link Selector}, and compares each reply. Its own CPU time and bytes do not count.
 */
final class EchoClient implements Workload {
    private static final long PATIENCE_MILLIS = 30_000;

    private final Echo job;
    private final Echo.Server server;
    private final Selector selector = Selector.open();
    private final List<Connection> connections = new ArrayList<>();
    private final Histogram roundTrips = new Histogram(MINUTES.toNanos(2), 3);
    private int sent;

    EchoClient(Echo job, Echo.Server server) throws IOException {
        this.job = job;
        this.server = server;
        for (int i = 0; i < job.connections(); i++) {
            SocketChannel channel = SocketChannel.open(server.address());
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            Connection connection = new Connection(channel);
            channel.register(selector, SelectionKey.OP_READ, connection);
            connections.add(connection);
        }
    }

    @Override
    public Sample round() throws IOException {
        roundTrips.reset();
        sent = 0;
        Meter meter = Meter.startWithoutCaller();
        for (Connection connection : connections) {
            connection.sendNext();
        }
        while (roundTrips.getTotalCount() < job.operations()) {
            Check.that(selector.select(EchoClient::onReadable, PATIENCE_MILLIS) > 0, "The server does not answer");
        }
        return meter.stop(job.operations()).withLatencies(roundTrips);
    }

    private static void onReadable(SelectionKey key) {
        try {
            ((Connection) key.attachment()).receive();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() throws IOException {
        try (server;
                selector) {
            for (Connection connection : connections) {
                connection.channel.close();
            }
        }
    }

    private final class Connection {
        private final SocketChannel channel;
        private final ByteBuffer request = ByteBuffer.allocateDirect(job.messageBytes());
        private final ByteBuffer reply = ByteBuffer.allocateDirect(job.messageBytes());
        private long sentAt;

        Connection(SocketChannel channel) {
            this.channel = channel;
        }

        void sendNext() throws IOException {
            if (sent < job.operations()) {
                sent++;
                sentAt = System.nanoTime();
                Check.equal(job.messageBytes(), channel.write(request.clear().putLong(0, sentAt)), "bytes sent");
            }
        }

        void receive() throws IOException {
            Check.that(channel.read(reply) >= 0, "The server closed a connection");
            if (!reply.hasRemaining()) {
                roundTrips.recordValue(System.nanoTime() - sentAt);
                Check.that(reply.flip().equals(request.clear()), "A reply differs from its request");
                reply.clear();
                sendNext();
            }
        }
    }
}
