package io.tickloop.examples;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The demo's clients, on a loop of their own. Each sends numbered bytes and checks the echo. Every tenth goes silent.
 */
final class EchoClients implements AutoCloseable {
    private static final Duration PING_INTERVAL = Duration.ofMillis(200);
    private static final int PINGS_BEFORE_SILENCE = 3;

    /** What became of the connections. */
    record Outcome(int connections, int silent, int silentClosed, int timedOut, int dropped, long echoes, int garbled) {
        boolean addsUp() {
            return silentClosed == silent && timedOut == silent && dropped == 0 && garbled == 0 && echoes > 0;
        }

        void print(PrintStream out) {
            out.printf(
                    "Connections: %,d = %,d live + %,d silent; the server timed out %,d, and %,d silent ones saw it%n",
                    connections, connections - silent, silent, timedOut, silentClosed);
            out.printf("  %d live ones dropped, %,d echoes, %d garbled%n", dropped, echoes, garbled);
        }
    }

    private final EventBase base;
    private final List<SocketChannel> channels = new ArrayList<>();
    private final AtomicInteger silent = new AtomicInteger();
    private final AtomicInteger silentClosed = new AtomicInteger();
    private final AtomicInteger dropped = new AtomicInteger();
    private final AtomicInteger garbled = new AtomicInteger();
    private final AtomicLong echoes = new AtomicLong();

    EchoClients(EventBase base) {
        this.base = base.start();
    }

    void connect(InetSocketAddress server, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            SocketChannel channel = SocketChannel.open(server);
            channels.add(channel);
            channel.configureBlocking(false);
            boolean goesSilent = i % 10 == 0;
            silent.addAndGet(goesSilent ? 1 : 0);
            var client = new Client(channel, goesSilent);
            base.newIo(channel, Interest.READ, client::read).persistent().add();
            base.newTimer(client::ping)
                    .persistent()
                    .add(PING_INTERVAL.multipliedBy(i).dividedBy(count), PING_INTERVAL);
        }
    }

    long echoes() {
        return echoes.get();
    }

    /** Whether the server has hung up on every silent client. */
    boolean areSettled() {
        return silentClosed.get() == silent.get();
    }

    Outcome outcome(int timedOut) {
        return new Outcome(
                channels.size(),
                silent.get(),
                silentClosed.get(),
                timedOut,
                dropped.get(),
                echoes.get(),
                garbled.get());
    }

    @Override
    public void close() throws IOException {
        base.close();
        for (SocketChannel channel : channels) {
            channel.close();
        }
    }

    private final class Client {
        private final SocketChannel channel;
        private final boolean goesSilent;
        private final ByteBuffer buffer = ByteBuffer.allocate(1);
        private int sent;
        private int received;

        Client(SocketChannel channel, boolean goesSilent) {
            this.channel = channel;
            this.goesSilent = goesSilent;
        }

        void ping(Event timer, Ready ready) throws IOException {
            if (!channel.isOpen() || (goesSilent && sent == PINGS_BEFORE_SILENCE)) {
                timer.cancel();
            } else {
                sent += channel.write(buffer.clear().put((byte) sent).flip());
            }
        }

        void read(IoEvent event, Ready ready) throws IOException {
            int count = channel.read(buffer.clear());
            if (count < 0) {
                (goesSilent && sent == PINGS_BEFORE_SILENCE ? silentClosed : dropped).incrementAndGet();
                channel.close();
            } else if (count > 0) {
                echoes.incrementAndGet();
                garbled.addAndGet(buffer.get(0) == (byte) received++ ? 0 : 1);
            }
        }
    }
}
