package io.tickloop.it.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over TCP, our own close destroys nothing that we have written while the peer goes on taking it. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shows what the kernel still holds")
class DeliveryTest extends NetTest {
    private static final Duration HALF_A_SECOND = Duration.ofMillis(500);

    /** More than the peer's kernel takes, and less than ours does under the usual {@code wmem_max}. */
    private static final byte[] REPLY = noise(200_000);

    private ConnectionOptions roomy() {
        return server().socketOption(StandardSocketOptions.SO_SNDBUF, 2 * MIB);
    }

    private Socket dialWithSmallWindow(Listener listener) throws IOException {
        var socket = closeLater(new Socket());
        socket.setReceiveBufferSize(16 << 10);
        socket.connect(listener.address());
        return isPlain() ? socket : secure(socket);
    }

    private Probe replyingAndClosing(byte[] reply) {
        return probe().whenOpen(connection -> {
            connection.write(reply);
            connection.close();
        });
    }

    private static void awaitAllInKernel(Probe writer) throws Exception {
        Connection connection = writer.opened.get();
        awaitOnLoop(connection.base(), () -> connection.bytesQueued() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowReaderThatGoesOnSendingGetsEverything(boolean shutDownFirst) throws Exception {
        EventBase base = startedOnManualTime();
        byte[] reply = noise(3_000_000);
        Probe accepted = probe().whenOpen(connection -> {
            connection.write(reply);
            connection.shutdownOutput();
            base.schedule(seconds(shutDownFirst ? 1 : 0), connection::close);
        });
        Socket socket = dialWithSmallWindow(listen(base, server(), accepted));

        // 300 kB and two bytes back in each second, which is twice as long in all as closeTimeout.
        int[] halfSeconds = {0};
        Reading got = Reading.toTheEnd(socket.getInputStream(), 50_000, total -> {
            if (total / 150_000 > halfSeconds[0] && total < reply.length) {
                halfSeconds[0]++;
                pass(base, HALF_A_SECOND);
                socket.getOutputStream().write(1);
            }
        });
        socket.close();

        assertNull(got.failure());
        assertArrayEquals(reply, got.bytes());
        assertNull(accepted.closed.get());
    }

    @Test
    void aReaderWhoseProgressShowsInTheKernelOutlastsTheWriteTimeout() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = replyingAndClosing(REPLY);
        Socket socket = dialWithSmallWindow(listen(base, roomy().writeTimeout(seconds(8)), accepted));
        awaitAllInKernel(accepted);

        int[] steps = {0};
        Reading got = Reading.toTheEnd(socket.getInputStream(), 10_000, total -> {
            for (; total / 10_000 > steps[0] && total < REPLY.length - 20_000; steps[0]++) {
                pass(base, HALF_A_SECOND);
                pass(base, HALF_A_SECOND);
            }
        });
        socket.close();

        assertArrayEquals(REPLY, got.bytes());
        assertNull(accepted.closed.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"writeTimeout", "grace", "base was closed"})
    void whatIsInTheKernelIsNotResetAway(String reason) throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = replyingAndClosing(REPLY);
        Listener listener = listen(base, roomy(), accepted);
        Socket socket = dialWithSmallWindow(listener);
        awaitAllInKernel(accepted);

        switch (reason) {
            case "grace" -> listener.stop(Duration.ZERO).get();
            case "base was closed" -> base.close();
            default -> {
                while (!accepted.closed.isDone()) {
                    pass(base, HALF_A_SECOND);
                }
                assertTrue(accepted.closedAt >= seconds(60).toNanos());
            }
        }

        assertCause(accepted, IOException.class, reason);
        Reading got = Reading.toTheEnd(socket.getInputStream());
        assertNull(got.failure());
        assertArrayEquals(REPLY, got.bytes());
    }

    @Test
    void aHalfCloseThatThePeerIgnoresFailsOnlyOnceWeClose() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe().whenOpen(connection -> {
            connection.write(REPLY);
            connection.shutdownOutput();
        });
        dialWithSmallWindow(listen(base, roomy().writeTimeout(seconds(2)), accepted));
        awaitAllInKernel(accepted);
        for (int i = 0; i < 100; i++) {
            pass(base, HALF_A_SECOND);
        }
        assertFalse(accepted.closed.isDone());

        accepted.opened.get().close();
        while (!accepted.closed.isDone()) {
            pass(base, HALF_A_SECOND);
        }

        assertCause(accepted, SocketTimeoutException.class, "last bytes");
    }

    @Test
    void roomInOurOwnKernelIsNoProgress() throws Exception {
        EventBase base = startedOnManualTime();
        Probe accepted = probe().whenOpen(connection -> connection.write(new byte[12 * MIB]));
        dial(listen(base, server().writeTimeout(seconds(3)), accepted));
        Connection connection = accepted.opened.get();
        // The peer's last byte is when its window has filled, and no write is under way any more.
        long[] sent = {-1};
        awaitOnLoop(base, () -> sent[0] == (sent[0] = connection.bytesSent()));

        while (!accepted.closed.isDone()) {
            pass(base, Duration.ofMillis(125));
        }

        assertCause(accepted, SocketTimeoutException.class, "writeTimeout");
        assertTrue(accepted.closedAt >= seconds(3).toNanos());
        assertTrue(accepted.closedAt <= Duration.ofMillis(4500).toNanos(), accepted.closedAt + " ns");
    }

    @ParameterizedTest
    @ValueSource(ints = {5_000, 40_000, 300_000})
    void underVirtualTimeAPeerThatHasReadEverythingGivesNoCause(int size) throws Exception {
        EventBase base = virtual();
        Probe accepted = probe();
        // Requests and replies in turn make the peer's kernel delay its acknowledgements.
        accepted.whenData(connection -> {
            accepted.collect(connection);
            connection.write(accepted.received.size() < 20 ? new byte[1] : new byte[size]);
            if (accepted.received.size() == 20) {
                connection.close();
            }
        });
        Probe outgoing = probe().whenEnd(connection -> {});
        outgoing.whenData(connection -> {
            outgoing.collect(connection);
            if (outgoing.received.size() < 20) {
                connection.write(new byte[1]);
            }
        });
        Connection.connect(base, listen(base, server(), accepted).address(), client(), outgoing)
                .write(new byte[1]);

        runFor(base, seconds(7));

        assertEquals(19 + size, outgoing.received.size());
        assertNull(accepted.closed.getNow(new AssertionError("still open")));
    }
}
