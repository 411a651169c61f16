package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.EventBase;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When TLS fails at one end, the other learns of it, and why. */
class TlsFailureTest extends TlsTest {
    private final Probe accepted = probe();
    private final Probe outgoing = probe();

    @ParameterizedTest
    @ValueSource(ints = {5, 100_000, 8 * MIB})
    void aRefusedClientThatWritesAndClosesGetsTheAlert(int size) throws Exception {
        EventBase base = started();
        Listener listener = listen(started(), server(tls -> tls.setNeedClientAuth(true)), accepted);
        Connection connection = Connection.connect(base, listener.address(), client(), outgoing);
        connection.write(new byte[size]);
        connection.close();

        assertCause(outgoing, SSLException.class, "alert");
        assertCause(accepted, SSLHandshakeException.class, "certificate");
    }

    @Test
    void theAlertIsNotResetAwayWhileTheClientWrites() throws Exception {
        assumeHalfClose();
        Socket socket = dial(listen(started(), server(tls -> tls.setNeedClientAuth(true)), accepted));

        socket.getOutputStream().write(new byte[8 * MIB]);

        var alert =
                assertThrows(SSLException.class, () -> socket.getInputStream().read());
        assertTrue(alert.getMessage().contains("alert"), alert::toString);
    }

    @Test
    void aPeerThatIgnoresTheAlertIsLeftAtTheCloseTimeout() throws Exception {
        EventBase base = virtual();
        pair(base, server(), accepted, PLAIN, deaf()).write(bytes("GET / HTTP/1.1\r\n\r\n"));

        runFor(base, seconds(100));

        assertInstanceOf(SSLException.class, accepted.closed.get());
        assertClosedAt(seconds(5), accepted);
    }

    /** On TLS 1.2 the server has opened by then. Its last flight is the second time that it speaks. */
    @Test
    void aClientThatFailsInTheLastStepSendsNoCloseNotify() throws Exception {
        assumeFalse(hasHalfClose(), "on TLS 1.3 the client has the last word");
        EventBase base = virtual();
        List<byte[]> insertions = List.of(
                new byte[] {21, 3, 3, 0, 2, 1, 0},
                new byte[] {21, 3, 3, 0, 2, 1, 90},
                new byte[] {23, 3, 3, 0, 1, 0},
                new byte[0]);
        for (byte[] inserted : insertions) {
            for (boolean ends : List.of(false, true)) {
                Probe server = probe();
                Probe client = probe();
                Wire spoiling = (from, to) -> {
                    byte[] flight = from.input().readBytes(from.input().available());
                    if (!server.opened.isDone()) {
                        to.write(flight);
                        return;
                    }
                    flight[flight.length - 1] ^= 1;
                    to.write(inserted);
                    if (ends) {
                        to.shutdownOutput();
                    }
                    to.write(flight);
                };
                relayed(base, server, Wire.INTACT, spoiling, client);

                base.run();

                String run = Arrays.toString(inserted) + (ends ? " and the end" : "");
                assertEquals(List.of("close"), client.calls, run);
                assertEquals(List.of("open", "close"), server.calls, run);
                assertNotNull(server.closed.get(), run);
            }
        }
    }

    @Test
    void callsOfTlsParametersAddUpInTheirOrder() throws Exception {
        EventBase base = virtual();
        ConnectionOptions options = server().tlsParameters(tls -> tls.setNeedClientAuth(true))
                .tlsParameters(tls -> tls.setApplicationProtocols(new String[] {"first"}))
                .tlsParameters(tls -> tls.setApplicationProtocols(new String[] {"second"}));
        ConnectionOptions stranger =
                client().tlsParameters(tls -> tls.setApplicationProtocols(new String[] {"first", "second"}));
        Probe known = probe();
        pair(base, options, accepted, stranger, outgoing);
        pair(base, options, known, stranger.tls(Pki.SERVER_CONTEXT), probe());

        runFor(base, seconds(1));

        assertEquals(List.of("close"), accepted.calls);
        assertEquals("second", known.opened.get().applicationProtocol());
    }

    /** JDK 17's engine throws an unchecked exception for this HelloRequest. */
    @Test
    void aStrayHandshakeMessageGivesAnSslException() throws Exception {
        EventBase base = virtual();
        boolean[] greeted = {false};
        Wire appending = (from, to) -> {
            to.write(from.input());
            if (!greeted[0]) {
                to.write(new byte[] {0x16, 3, 3, 0, 4, 0, 0, 0, 0});
                to.shutdownOutput();
            }
            greeted[0] = true;
        };
        relayed(base, accepted, appending, Wire.INTACT, outgoing);

        base.run();

        assertInstanceOf(SSLException.class, accepted.closed.get());
        assertEquals(List.of(), List.copyOf(errors));
    }

    @Test
    void whatAServersTrustManagerThrowsIsWrapped() throws Exception {
        EventBase base = virtual();
        var thrown = new IllegalStateException("no directory");
        var throwing = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {
                throw thrown;
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        ConnectionOptions options = server(tls -> tls.setNeedClientAuth(true)).tls(Pki.context(Pki.SERVER, throwing));
        pair(base, options, accepted, client().tls(Pki.SERVER_CONTEXT), outgoing);

        base.run();

        assertSame(
                thrown,
                assertInstanceOf(SSLException.class, accepted.closed.get()).getCause());
        assertCause(outgoing, SSLException.class, "alert");
        assertEquals(List.of(), List.copyOf(errors));
    }
}
