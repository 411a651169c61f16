package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.it.support.ChildJvm;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class ListenerTest extends NetTest {
    @Test
    void servesTheJdksHttpClientOnOneConnection() throws Exception {
        Listener listener = listen(started(), server(), connection -> {
            for (int end; (end = connection.input().indexOf(bytes("\r\n\r\n"))) >= 0; ) {
                connection.input().skip(end + 4);
                connection.write(bytes("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"));
            }
        });
        URI uri = URI.create(
                (isPlain() ? "http" : "https") + "://127.0.0.1:" + ((InetSocketAddress) listener.address()).getPort());
        HttpClient http = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(Pki.CLIENT_CONTEXT)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        // It can be closed from Java 21 on.
        if ((Object) http instanceof AutoCloseable closeable) {
            closeLater(closeable);
        }
        for (int i = 0; i < 3; i++) {
            assertEquals(
                    "hello",
                    http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                            .body());
        }
        assertEquals(1, listener.connections().size());
    }

    @Test
    void closingFreesThePortAndLeavesConnections() throws Exception {
        EventBase base = started();
        Listener listener = listen(base, server(), echo());
        Socket socket = dial(listener);
        assertEchoes(socket);
        var taken =
                assertThrows(BindException.class, () -> Listener.open(base, listener.address(), server(), this::echo));
        assertTrue(taken.getMessage().contains(listener.address().toString()));
        listener.close();
        assertEchoes(dial(Listener.open(base, listener.address(), server(), this::echo)));
        assertEchoes(socket);
    }

    @Test
    void closingOnAnInterruptedThreadFreesThePortToo() throws Exception {
        var holdNextTask = new AtomicBoolean();
        var accepting = new CountDownLatch(1);
        var release = new CompletableFuture<Boolean>();
        BooleanSupplier holdingTheLoop = () -> {
            if (!holdNextTask.getAndSet(false)) {
                return false;
            }
            accepting.countDown();
            return release.join();
        };
        EventBase base = FullHeapBase.around(started(), holdingTheLoop, new OutOfMemoryError("never thrown"));
        closeLater(() -> release.complete(false));
        Listener listener = Listener.open(base, ANY_PORT, server(), this::echo);
        holdNextTask.set(true);
        dialPlain(listener);
        accepting.await();

        var closing = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            listener.close();
            boolean stillInterrupted = Thread.interrupted();
            ServerSocketChannel.open().bind(listener.address()).close();
            return stillInterrupted;
        });
        var closer = new Thread(closing);
        closer.start();
        while (closer.getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
        }
        release.complete(false);

        assertTrue(closing.get());
    }

    @Test
    void aClosingBaseClosesItsListenerAndDeletesItsFile() throws Exception {
        EventBase base = started();
        var address = (UnixDomainSocketAddress)
                Listener.open(base, unixAddress(), server(), this::echo).address();
        assertTrue(Files.exists(address.getPath()));
        base.close();
        assertFalse(Files.exists(address.getPath()));
    }

    @Test
    void aWrongSocketOptionOrNameFailsAtOnce() {
        EventBase base = started();
        ConnectionOptions options = server().socketOption(StandardSocketOptions.SO_BROADCAST, true);
        assertThrows(UnsupportedOperationException.class, () -> listen(base, options, probe()));
        assertThrows(
                UnknownHostException.class,
                () -> Listener.open(base, InetSocketAddress.createUnresolved("service.test", 0), server(), this::echo));
    }

    @Test
    void survivesASupplierThatThrows() throws Exception {
        var thrown = new IllegalStateException("no handler");
        var first = new AtomicBoolean(true);
        Listener listener = Listener.open(started(), ANY_PORT, server().maxConnections(1), () -> {
            if (first.getAndSet(false)) {
                throw thrown;
            }
            return echo();
        });
        assertThrows(IOException.class, () -> dial(listener).getInputStream().read());
        assertSame(thrown, errors.take());
        assertEchoes(dial(listener));
    }

    @Test
    void clientsPastTheLimitWaitTheirTurn() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server().maxConnections(1), this::echo);
        Connection first = Connection.connect(base, listener.address(), client(), probe());
        Probe second = probe();
        Connection.connect(base, listener.address(), client(), second).write(bytes("next"));
        runFor(base, seconds(1));
        assertEquals("", second.text());
        first.close();
        runFor(base, seconds(1));
        assertEquals("next", second.text());
    }

    @Test
    void aPlaceThatComesFreeWithAFullHeapLetsTheNextClientIn() throws Exception {
        EventBase real = started();
        var heapIsFull = new AtomicBoolean();
        EventBase base = FullHeapBase.around(
                real, () -> heapIsFull.getAndSet(false), new OutOfMemoryError("no room for a task"));
        Listener listener = Listener.open(base, ANY_PORT, server().maxConnections(1), () -> new ConnectionHandler() {
            @Override
            public void onData(Connection connection) {
                connection.write(connection.input());
            }

            @Override
            public void onClose(Connection connection, Throwable cause) {
                heapIsFull.set(true);
            }
        });
        Socket first = dial(listener);
        assertEchoes(first);

        reset(first);
        awaitOnLoop(real, () -> listener.connections().isEmpty());
        heapIsFull.set(false);

        assertEchoes(dial(listener));
    }

    @Test
    void aGroupServesOnEachOfItsBases() throws Exception {
        EventBaseGroup group = closeLater(builder().buildGroup(2));
        Listener listener = Listener.open(group, ANY_PORT, server(), this::echo);
        assertEchoes(dial(listener));
        assertEchoes(dial(listener));
        assertEquals(
                Set.copyOf(group.bases()),
                Set.copyOf(listener.connections().stream().map(Connection::base).toList()));
        listener.stop(Duration.ZERO).get();
        assertEquals(List.of(), listener.connections());
    }

    @Test
    void aGracefulStopWaitsAndThenAborts() throws Exception {
        EventBase base = virtual();
        Probe brief = probe();
        Probe stubborn = probe();
        var handlers = List.of(brief, stubborn).iterator();
        Listener listener = Listener.open(base, unixAddress(), server(), handlers::next);
        base.schedule(seconds(3), Connection.connect(base, listener.address(), client(), probe())::close);
        Connection.connect(base, listener.address(), client(), probe());
        runFor(base, seconds(1));
        CompletableFuture<Duration> stopped = listener.stop(seconds(10)).thenApply(done -> clock.elapsed());
        base.run();
        assertNull(brief.closed.get());
        assertCause(stubborn, SocketTimeoutException.class, "stopped");
        assertEquals(seconds(11), stopped.get());
    }

    @Test
    void aGracefulStopEndsWithItsLastConnection() throws Exception {
        EventBase base = virtual();
        Listener listener = Listener.open(base, unixAddress(), server(), this::echo);
        Connection.connect(base, listener.address(), client(), probe());
        runFor(base, seconds(1));
        CompletableFuture<Void> stopped = listener.stop(seconds(10));
        listener.connections().forEach(Connection::close);
        base.run();
        assertTrue(stopped.isDone());
        assertEquals(seconds(1), clock.elapsed());
    }

    @Test
    void survivesRunningOutOfDescriptorsWithoutASpin() throws Exception {
        assumePlain("accepting comes before TLS");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 200 && exec \"$@\"", "sh"));
        // The JVM's container support opens files now and then, which would hand a descriptor back.
        command.addAll(ChildJvm.command(
                List.of("-XX:TieredStopAtLevel=1", "-XX:-UseContainerSupport"),
                OutOfDescriptors.class,
                backend,
                folder.toString()));
        List<String> output = closeLater(new ChildJvm(command)).finish(0);
        assertEquals("served 1, then 1, then 2; errors 1", output.get(output.size() - 1), output::toString);
    }
}
