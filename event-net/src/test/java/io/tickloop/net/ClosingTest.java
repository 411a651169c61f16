package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ClosingTest extends NetTest {
    @Test
    void aReplySurvivesACloseWhileThePeerIsStillSending() throws Exception {
        Probe accepted = probe().whenData(connection -> {
            connection.pauseReading();
            connection.write(noise(MIB));
            connection.close();
        });
        Socket socket = dial(listen(started(), server(), accepted));
        socket.getOutputStream().write(new byte[8 * MIB]);
        assertArrayEquals(noise(MIB), socket.getInputStream().readAllBytes());
        socket.close();
        assertNull(accepted.closed.get());
        assertEquals(List.of("open", "data", "close"), accepted.calls);
    }

    @Test
    void anAbortResets() throws Exception {
        Probe accepted = echo();
        Socket socket = dial(listen(started(), server(), accepted));
        assertEchoes(socket);
        accepted.opened.get().abort();
        assertReset(socket);
        assertCause(accepted, IOException.class, "aborted");
    }

    @Test
    void outputThatNeverReachedTheKernelGivesACause() throws Exception {
        Probe accepted = probe().whenOpen(connection -> {
            connection.write(new byte[16 * MIB]);
            connection.close();
        });
        Socket socket = dial(listen(started(), server(), accepted));
        assertEquals(0, socket.getInputStream().read());
        reset(socket);
        assertInstanceOf(IOException.class, accepted.closed.get());
    }

    @Test
    void aClosingBaseFlushesAndThenGivesACauseOnTheClosingThread() throws Exception {
        EventBase base = closeLater(builder().build());
        Probe accepted = probe().whenOpen(connection -> base.exit());
        Listener listener = listen(base, server(), accepted);
        var reply = inBackground(() -> dial(listener).getInputStream().readAllBytes());
        base.run();
        Probe unopened = probe();
        Connection.connect(base, listener.address(), client(), unopened);
        var thread = accepted.closed.thenApply(cause -> Thread.currentThread());
        accepted.opened.get().write(bytes("last words"));
        base.close();
        assertSame(Thread.currentThread(), thread.get());
        assertCause(accepted, IOException.class, "base was closed");
        assertCause(unopened, IOException.class, "base was closed");
        assertEquals(List.of("close"), unopened.calls);
        assertArrayEquals(bytes("last words"), reply.get());
        assertThrows(IllegalStateException.class, () -> Connection.connect(base, ANY_PORT, client(), probe()));
    }

    @Test
    void aHandlerMayCloseTheBase() throws Exception {
        EventBase base = started();
        Probe accepted = probe().whenData(connection -> {
            connection.write(connection.input());
            base.close();
        });
        Socket socket = dial(listen(base, server().readTimeout(seconds(30)), accepted));
        assertEchoes(socket);
        assertCause(accepted, IOException.class, "base was closed");
    }

    @Test
    void nothingKeepsAClosedBase() throws Exception {
        EventBase base = builder().build();
        pair(base, connection -> {}, connection -> {});
        base.runNonBlocking();
        base.close();
        var reference = new WeakReference<>(base);
        base = null;
        for (int i = 0; i < 20 && reference.get() != null; i++) {
            System.gc();
        }
        assertNull(reference.get());
    }

    @Test
    void noDescriptorIsLostHoweverConnectionsEnd() throws Exception {
        EventBase base = started();
        churn(base, 4);
        long before = openDescriptors();
        churn(base, isPlain() ? 100 : 20);
        // The JDK frees a descriptor that its selector has watched only in the next turn.
        var nextTurn = new CountDownLatch(1);
        base.schedule(Duration.ofMillis(1), () -> base.schedule(Duration.ofMillis(1), nextTurn::countDown));
        nextTurn.await();
        assertTrue(openDescriptors() <= before);
    }

    private void churn(EventBase base, int count) throws Exception {
        Listener listener = Listener.open(base, ANY_PORT, server(), this::echo);
        List<Probe> all = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Probe probe = probe();
            all.add(probe);
            Connection connection = Connection.connect(base, listener.address(), client(), probe);
            connection.write(bytes("x"));
            switch (i % 4) {
                case 0 -> connection.close();
                case 1 -> connection.abort();
                case 2 -> connection.shutdownOutput();
                default -> probe.opened.get().abort();
            }
        }
        for (Probe probe : all) {
            probe.closed.get();
        }
        listener.stop(seconds(30)).get();
    }

    @Test
    void aWrappedChannelThatIsClosedBehindOurBackGivesACause() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server(), this::echo);
        SocketChannel channel = SocketChannel.open(listener.address());
        Probe wrapped = probe();
        Connection.wrap(base, channel, client(), wrapped).write(bytes("hi"));
        runFor(base, seconds(1));
        assertEquals("hi", wrapped.text());
        channel.close();
        runFor(base, seconds(3));
        assertInstanceOf(ClosedChannelException.class, wrapped.closed.getNow(null));
        assertThrows(IllegalArgumentException.class, () -> Connection.wrap(base, channel, client(), probe()));
    }
}
