package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Random bytes go both ways in random pieces, through random pauses, limits, pipes and half-closes. */
class RandomTrafficTest extends NetTest {
    private static final int SEEDS = Integer.getInteger("net.seeds", 40);

    private int seeds() {
        return isPlain() ? SEEDS : SEEDS / 3;
    }

    @Test
    void theSameBytesArriveOnVirtualTime() throws Exception {
        for (int seed = 0; seed < seeds(); seed++) {
            play(virtual(), unixAddress(), unixAddress(), seed, 1_000_000);
        }
    }

    @Test
    void theSameBytesArriveOverTcp() throws Exception {
        for (int seed = 0; seed < seeds() / 4; seed++) {
            play(closeLater(builder().build()), ANY_PORT, ANY_PORT, -1 - seed, 1000);
        }
    }

    private void play(EventBase base, SocketAddress address, SocketAddress proxyAddress, int seed, int pauseNanos)
            throws Exception {
        var random = new SplittableRandom(seed);
        var accepted = new Side(base, random, pauseNanos, false);
        var outgoing = new Side(base, random, pauseNanos, true);
        outgoing.expected = accepted.bytes.length;
        RateLimit shared = RateLimit.shared(base, 200_000_000, 1000 + random.nextInt(200_000));
        Listener listener = Listener.open(base, address, vary(server(), random, shared), () -> accepted.probe);
        ConnectionOptions upstreamOptions = vary(client(), random, shared);
        Listener proxy =
                Listener.open(base, proxyAddress, vary(server(), random, shared), () -> probe().whenOpen(connection -> {
                    Connection upstream = Connection.connect(base, listener.address(), upstreamOptions, probe());
                    connection.pipeTo(upstream);
                    upstream.pipeTo(connection);
                }));
        Connection.connect(
                base,
                (random.nextBoolean() ? proxy : listener).address(),
                vary(client(), random, shared),
                outgoing.probe);
        var both = CompletableFuture.allOf(accepted.probe.closed, outgoing.probe.closed)
                .thenRun(base::exit);
        base.run();
        assertTrue(both.isDone());
        assertNull(accepted.probe.closed.get(), "seed " + seed);
        assertNull(outgoing.probe.closed.get(), "seed " + seed);
        assertArrayEquals(outgoing.bytes, accepted.probe.received.toByteArray(), "seed " + seed);
        assertArrayEquals(accepted.bytes, outgoing.probe.received.toByteArray(), "seed " + seed);
        base.close();
    }

    private static ConnectionOptions vary(ConnectionOptions options, SplittableRandom random, RateLimit shared) {
        int high = 1 << random.nextInt(18);
        ConnectionOptions varied = options.writeMarks(random.nextInt(high), high)
                .maxQueuedOutput(high + (128 << 10))
                .holdBack(random.nextBoolean())
                .socketOption(StandardSocketOptions.SO_SNDBUF, 4096 << random.nextInt(7));
        return switch (random.nextInt(6)) {
            case 0 -> varied.readRate(shared);
            case 1 -> varied.writeRate(shared);
            case 2 -> varied.readRate(shared).writeRate(RateLimit.perConnection(100_000_000, 5000));
            default -> varied;
        };
    }

    private final class Side {
        final Probe probe = probe();
        final byte[] bytes;
        private final EventBase base;
        private final SplittableRandom random;
        private final int pauseNanos;
        private final boolean outgoing;
        int expected;
        private int written;

        Side(EventBase base, SplittableRandom random, int pauseNanos, boolean outgoing) {
            this.base = base;
            this.random = random;
            this.pauseNanos = pauseNanos;
            this.outgoing = outgoing;
            // Over TCP, small send buffers make each few kilobytes wait for a delayed acknowledgement.
            bytes = noise(random.nextInt(1 << (4 + random.nextInt(pauseNanos > 1000 ? 17 : 13))));
            boolean repliesAfterTheEnd = !outgoing && random.nextInt(3) == 0 && hasHalfClose();
            probe.whenOpen(repliesAfterTheEnd ? connection -> {} : this::write)
                    .whenWritable(this::write)
                    .whenData(this::read)
                    .whenEnd(connection -> {
                        probe.collect(connection);
                        write(connection);
                    });
        }

        private void later(Runnable task) {
            base.schedule(random.nextInt(pauseNanos), TimeUnit.NANOSECONDS, task);
        }

        private void write(Connection connection) {
            while (connection.isWritable() && written < bytes.length) {
                int count = Math.min(bytes.length - written, random.nextInt(1 << random.nextInt(18)));
                assertTrue(
                        random.nextBoolean()
                                ? connection.write(bytes, written, count)
                                : connection.write(ByteBuffer.wrap(bytes, written, count)));
                written += count;
                if (random.nextInt(4) == 0) {
                    later(() -> write(connection));
                    return;
                }
            }
            if (written == bytes.length && mayEnd(connection)) {
                connection.shutdownOutput();
            }
        }

        /**
         * On TLS 1.2 an end stops both directions, so the client ends when it has everything, and the server answers.
         */
        private boolean mayEnd(Connection connection) {
            return hasHalfClose() || (outgoing ? connection.bytesReceived() == expected : probe.calls.contains("end"));
        }

        private void read(Connection connection) {
            int available = connection.input().available();
            probe.received.writeBytes(
                    connection.input().readBytes(random.nextBoolean() ? available : random.nextInt(available + 1)));
            if (!hasHalfClose() && written == bytes.length) {
                write(connection);
            }
            if (random.nextInt(3) == 0) {
                connection.pauseReading();
                later(connection::resumeReading);
            }
        }
    }
}
