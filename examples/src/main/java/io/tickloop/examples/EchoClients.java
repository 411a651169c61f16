package io.tickloop.examples;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import java.io.PrintStream;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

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
    private final AtomicInteger opened = new AtomicInteger();
    private final AtomicInteger silent = new AtomicInteger();
    private final AtomicInteger silentClosed = new AtomicInteger();
    private final AtomicInteger dropped = new AtomicInteger();
    private final AtomicInteger garbled = new AtomicInteger();
    private final AtomicLong echoes = new AtomicLong();

    EchoClients(EventBase base) {
        this.base = base.start();
    }

    void connect(SocketAddress server, int count) {
        for (int i = 0; i < count; i++) {
            boolean goesSilent = i % 10 == 0;
            silent.addAndGet(goesSilent ? 1 : 0);
            var client = new Client(goesSilent, PING_INTERVAL.multipliedBy(i).dividedBy(count));
            Connection.connect(base, server, ConnectionOptions.defaults(), client);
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
                opened.get(), silent.get(), silentClosed.get(), timedOut, dropped.get(), echoes.get(), garbled.get());
    }

    @Override
    public void close() {
        base.close();
    }

    private final class Client implements ConnectionHandler {
        private final boolean goesSilent;
        private final Duration firstPing;
        private int sent;
        private int received;

        Client(boolean goesSilent, Duration firstPing) {
            this.goesSilent = goesSilent;
            this.firstPing = firstPing;
        }

        @Override
        public void onOpen(Connection server) {
            opened.incrementAndGet();
            base.newTimer((timer, ready) -> ping(server, timer)).persistent().add(firstPing, PING_INTERVAL);
        }

        private void ping(Connection server, Event timer) {
            if (!isSilent() && server.write(new byte[] {(byte) sent})) {
                sent++;
            } else {
                timer.cancel();
            }
        }

        @Override
        public void onData(Connection server) {
            while (server.input().available() > 0) {
                echoes.incrementAndGet();
                garbled.addAndGet(server.input().readByte() == (byte) received++ ? 0 : 1);
            }
        }

        @Override
        public void onClose(Connection server, @Nullable Throwable cause) {
            (isSilent() ? silentClosed : dropped).incrementAndGet();
        }

        private boolean isSilent() {
            return goesSilent && sent == PINGS_BEFORE_SILENCE;
        }
    }
}
