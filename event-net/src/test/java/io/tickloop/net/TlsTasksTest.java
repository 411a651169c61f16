package io.tickloop.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine's tasks run off the loop, which never waits for them. */
class TlsTasksTest extends TlsTest {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final Semaphore entered = new Semaphore(0);
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    private ConnectionOptions checkingWith(Runnable check) {
        var trust = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {
                check.run();
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {
                check.run();
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        return PLAIN.tls(Pki.context(null, trust)).handshakeTimeout(ConnectionOptions.NO_TIMEOUT);
    }

    private ConnectionOptions blocking() {
        closeLater(() -> release.complete(null));
        return checkingWith(() -> {
            entered.release();
            release.join();
        });
    }

    private Listener echoServer(EventBase base) throws IOException {
        return Listener.open(base, ANY_PORT, server().handshakeTimeout(ConnectionOptions.NO_TIMEOUT), this::echo);
    }

    @Test
    void othersGoOnWhileTrustManagersBlock() throws Exception {
        EventBase base = started();
        Listener listener = echoServer(base);
        ConnectionOptions options = blocking();
        int count = Math.min(PROCESSORS + 1, 16);
        List<Probe> blocked = Stream.generate(this::probe).limit(count).toList();
        blocked.forEach(probe -> Connection.connect(base, listener.address(), options, probe));
        entered.acquire(count);
        assertEchoes(dial(listener));
        assertTrue(blocked.stream().allMatch(probe -> probe.calls.isEmpty()));
        release.complete(null);
        for (Probe probe : blocked) {
            probe.opened.get();
        }
    }

    /** Unlike an engine, a socket of the JDK gives its Finished message a record of its own, as OpenSSL does. */
    @Test
    void aClientsKeyManagerRunsOffTheLoop() throws Exception {
        EventBase base = started();
        var door = (SSLServerSocket)
                closeLater(Pki.SERVER_CONTEXT.getServerSocketFactory().createServerSocket(0, 1, ANY_PORT.getAddress()));
        door.setEnabledProtocols(new String[] {protocol});
        door.setWantClientAuth(true);
        var firstByte =
                inBackground(() -> closeLater(door.accept()).getInputStream().read());
        var askedOnLoop = new CompletableFuture<Boolean>();
        var keys = new NoKeys() {
            @Override
            public String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
                askedOnLoop.complete(base.isLoopThread());
                return null;
            }
        };
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(new KeyManager[] {keys}, new TrustManager[] {Pki.AUTHORITY.toTrustManager()}, null);
        Connection.connect(
                        base, door.getLocalSocketAddress(), PLAIN.tls(context).tlsPeerName("localhost"), probe())
                .write(new byte[] {42});
        assertFalse(askedOnLoop.get());
        assertEquals(42, firstByte.get());
    }

    private static class NoKeys extends X509ExtendedKeyManager {
        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return null;
        }

        @Override
        public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return null;
        }

        @Override
        public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return null;
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return null;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "close", "timeout", "base"})
    void closingDoesNotWaitForATaskThatHoldsTheEngine(String how) throws Exception {
        Listener listener = echoServer(started());
        EventBase base = closeLater(builder().clock(clock).build()).start();
        Probe probe = probe();
        Connection connection =
                Connection.connect(base, listener.address(), blocking().handshakeTimeout(seconds(100)), probe);
        entered.acquire();
        assertNull(connection.tlsSession());
        switch (how) {
            case "abort" -> connection.abort();
            case "close" -> connection.close();
            case "timeout" ->
                onLoop(base, () -> {
                    clock.advance(seconds(100));
                    return true;
                });
            default -> base.close();
        }
        assertEquals(how.equals("close"), probe.closed.get() == null);
        assertEquals(List.of("close"), probe.calls);
    }

    @Test
    void whatATrustManagerThrowsIsTheCause() throws Exception {
        EventBase base = started();
        Probe probe = probe();
        ConnectionOptions options = checkingWith(() -> {
            throw new LinkageError("broken manager");
        });
        Connection.connect(base, echoServer(base).address(), options, probe);
        assertCause(probe, SSLException.class, "broken manager");
    }

    @Test
    void anExecutorThatRefusesFailsThatConnection() throws Exception {
        EventBase base = virtual();
        Probe accepted = probe();
        ConnectionOptions options = server().executor(task -> {
            throw new RejectedExecutionException("full");
        });
        pair(base, options, accepted, client(), probe());
        base.run();
        assertCause(accepted, RejectedExecutionException.class, "full");
        assertSame(accepted.closed.get(), errors.poll());
    }

    @Test
    void aFloodOfHandshakesStarvesNobodyAndHasBoundedThreads() throws Exception {
        assumeTrue(protocol.equals(Variants.TLS_13), "the version makes no difference to the pool");
        EventBase base = started();
        Listener listener = echoServer(base);
        Socket established = dial(listener);
        ConnectionOptions options = blocking();
        int bound = PROCESSORS + 32;
        List<Probe> flood = Stream.generate(this::probe).limit(bound + 20L).toList();
        flood.forEach(probe -> Connection.connect(base, listener.address(), options, probe));
        do {
            assertEchoes(established);
            var fired = new CountDownLatch(1);
            base.schedule(Duration.ofMillis(10), fired::countDown);
            fired.await();
        } while (entered.availablePermits() < bound);
        // A pool that went on growing would show it within this time.
        assertFalse(entered.tryAcquire(bound + 1, 200, MILLISECONDS));
        assertEchoes(established);
        release.complete(null);
        for (Probe probe : flood) {
            probe.opened.get();
        }
    }
}
