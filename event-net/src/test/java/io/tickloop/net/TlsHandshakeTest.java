package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.netty.pkitesting.X509Bundle;
import io.tickloop.EventBase;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a handshake agrees on, whom it refuses, and how it fails. */
class TlsHandshakeTest extends TlsTest {
    private final Probe accepted = echo();
    private final Probe outgoing = probe();

    private void meet(EventBase base, ConnectionOptions server, ConnectionOptions client) throws IOException {
        pair(base, server, accepted, client, outgoing).write(bytes("secret"));
        runFor(base, seconds(1));
    }

    private ConnectionOptions byName() {
        return PLAIN.tls(Pki.CLIENT_CONTEXT).resolver(host -> List.of(literal("127.0.0.1")));
    }

    @Test
    void theSessionIsThereFromOnOpen() throws Exception {
        EventBase base = virtual();
        outgoing.whenOpen(connection -> {
            assertEquals(protocol, connection.tlsSession().getProtocol());
            assertEquals(Pki.SERVER.getCertificate(), connection.tlsSession().getPeerCertificates()[0]);
            assertNull(connection.applicationProtocol());
        });
        Connection connection = pair(base, accepted, outgoing);
        assertNull(connection.tlsSession());
        runFor(base, seconds(1));
        assertEquals(List.of("open"), outgoing.calls);
    }

    @ParameterizedTest
    @ValueSource(strings = {"service.test", "service.test.", "localhost", "127.0.0.1"})
    void aClientSendsTheHostNameButNoAddress(String host) throws Exception {
        EventBase base = started();
        Connection.connect(base, host, port(listen(base, server(), accepted)), byName(), outgoing);
        assertEquals(
                host.equals("127.0.0.1") ? List.of() : List.of(new SNIHostName(host.replaceAll("\\.$", ""))),
                ((ExtendedSSLSession) accepted.opened.get().tlsSession()).getRequestedServerNames());
        outgoing.opened.get();
    }

    @Test
    void aClientChecksTheHostNameAlsoWithParametersOfItsOwn() throws Exception {
        EventBase base = started();
        ConnectionOptions options = byName().tlsParameters(this::setProtocol);
        Connection.connect(base, "other.test", port(listen(base, server(), accepted)), options, outgoing)
                .write(bytes("secret"));
        assertRefused(outgoing, accepted, "other.test");
    }

    @Test
    void aClientChecksAnAddressToo() throws Exception {
        EventBase base = started();
        Listener listener = listen(base, server().tls(Pki.context(Pki.issue(Pki.forLocalhost()))), accepted);
        Connection.connect(base, listener.address(), byName(), outgoing).write(bytes("secret"));
        assertRefused(outgoing, accepted, "127.0.0.1");
    }

    @Test
    void aClientWithNoNameToCheckFails() throws Exception {
        meet(virtual(), server(), byName());
        assertCause(outgoing, SSLException.class, "tlsPeerName");
        assertEquals(List.of("close"), accepted.calls);
    }

    @Test
    void theNameCheckCanBeTurnedOff() throws Exception {
        meet(
                virtual(),
                server(),
                client().tlsPeerName("other.test").tlsParameters(tls -> tls.setEndpointIdentificationAlgorithm("")));
        assertEquals("secret", outgoing.text());
    }

    @Test
    void anExpiredCertificateIsRefused() throws Exception {
        X509Bundle expired = Pki.issue(Pki.forLocalhost().notAfter(Instant.now().minusSeconds(3600)));
        meet(virtual(), server().tls(Pki.context(expired)), client());
        assertRefused(outgoing, accepted, "validity");
    }

    @Test
    void anUntrustedCertificateIsRefused() throws Exception {
        X509Bundle stranger = Pki.forLocalhost().setIsCertificateAuthority(true).buildSelfSigned();
        meet(virtual(), server().tls(Pki.context(stranger)), client());
        assertRefused(outgoing, accepted, "certification path");
    }

    private static void assertRefused(Probe refuser, Probe refused, String reason) throws Exception {
        assertCause(refuser, SSLHandshakeException.class, reason);
        assertInstanceOf(SSLException.class, refused.closed.get());
        assertEquals(List.of("close"), refuser.calls);
        assertEquals(List.of("close"), refused.calls);
    }

    @Test
    void aServerCanAskForTheClientsCertificate() throws Exception {
        X509Bundle alice = Pki.issue(Pki.valid("CN=Alice"));
        meet(virtual(), server(tls -> tls.setNeedClientAuth(true)), client().tls(Pki.context(alice)));
        assertEquals(
                "CN=Alice",
                accepted.opened.get().tlsSession().getPeerPrincipal().getName());
        assertEquals("secret", outgoing.text());
    }

    @Test
    void aClientWithoutANeededCertificateIsRefused() throws Exception {
        meet(virtual(), server(tls -> tls.setNeedClientAuth(true)), client());
        assertCause(accepted, SSLHandshakeException.class, "certificate");
        assertEquals(List.of("close"), accepted.calls);
        assertCause(outgoing, SSLException.class, "alert");
    }

    @Test
    void aClientWithoutAWantedCertificateIsLetIn() throws Exception {
        meet(virtual(), server(tls -> tls.setWantClientAuth(true)), client());
        assertThrows(SSLPeerUnverifiedException.class, accepted.opened.get().tlsSession()::getPeerPrincipal);
        assertEquals("secret", outgoing.text());
    }

    @Test
    void alpnChoosesTheServersFavourite() throws Exception {
        meet(
                virtual(),
                server(tls -> tls.setApplicationProtocols(new String[] {"h2", "http/1.1"})),
                client().tlsParameters(tls -> tls.setApplicationProtocols(new String[] {"http/1.1", "h2"})));
        assertEquals("h2", accepted.opened.get().applicationProtocol());
        assertEquals("h2", outgoing.opened.get().applicationProtocol());
    }

    @Test
    void withNoVersionInCommonBothLearnWhy() throws Exception {
        String other = hasHalfClose() ? Variants.TLS_12 : Variants.TLS_13;
        meet(virtual(), server(), client().tlsParameters(tls -> tls.setProtocols(new String[] {other})));
        assertRefused(outgoing, accepted, "protocol_version");
    }

    @Test
    void badSettingsFailWhenTheOptionsAreMade() throws Exception {
        SSLContext empty = SSLContext.getInstance("TLS");
        assertThrows(IllegalStateException.class, () -> PLAIN.tls(empty));
        assertThrows(IllegalArgumentException.class, () -> client().tlsParameters(
                        tls -> tls.setProtocols(new String[] {"TLSv9"})));
        assertThrows(IllegalArgumentException.class, () -> client().tlsPeerName(" "));
        assertThrows(IllegalArgumentException.class, () -> client().handshakeTimeout(Duration.ZERO));
    }

    @ParameterizedTest
    @ValueSource(strings = {"end", "part", "alert", "close_notify", "http"})
    void whatIsNoHandshakeGivesOneClearFailure(String input) throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, server(), accepted, PLAIN, outgoing);
        switch (input) {
            case "end" -> connection.shutdownOutput();
            case "part" -> {
                connection.write(new byte[] {22, 3, 3, 1, 0, 1});
                connection.shutdownOutput();
            }
            case "alert" -> connection.write(new byte[] {21, 3, 3, 0, 2, 2, 40});
            case "close_notify" -> connection.write(new byte[] {21, 3, 3, 0, 2, 1, 0});
            default -> connection.write(bytes("GET / HTTP/1.1\r\n\r\n"));
        }
        base.run();
        String reason =
                switch (input) {
                    case "alert" -> "handshake_failure";
                    case "close_notify" -> "handshake";
                    case "http" -> "Unrecognized";
                    default -> "ended during the TLS handshake";
                };
        assertCause(accepted, SSLException.class, reason);
        assertEquals(List.of("close"), accepted.calls);
        assertClosedAt(Duration.ZERO, accepted);
    }

    @Test
    void aSilentClientTimesOutAfterTenSeconds() throws Exception {
        EventBase base = virtual();
        pair(base, server().readTimeout(seconds(1)), accepted, PLAIN, outgoing);
        base.run();
        assertCause(accepted, SocketTimeoutException.class, "handshakeTimeout", "10 s");
        assertClosedAt(seconds(10), accepted);
    }

    @Test
    void aTrickleDoesNotExtendTheHandshake() throws Exception {
        EventBase base = virtual();
        Connection connection = pair(base, server().handshakeTimeout(seconds(3)), accepted, PLAIN, outgoing);
        connection.write(new byte[] {22, 3, 3, 1, 0});
        base.schedule(seconds(2), () -> connection.write(new byte[1]));
        base.run();
        assertClosedAt(seconds(3), accepted);
    }

    @Test
    void aSilentServerTimesOutAndGetsNoData() throws Exception {
        EventBase base = virtual();
        Probe silent = probe();
        pair(base, PLAIN, silent, client(), outgoing).write(bytes("secret"));
        base.run();
        assertClosedAt(seconds(10), outgoing);
        assertFalse(silent.text().contains("secret"));
    }

    @Test
    void closingWithNothingQueuedEndsTheHandshakeAtOnce() throws Exception {
        EventBase base = virtual();
        base.schedule(seconds(1), pair(base, PLAIN, probe(), client(), outgoing)::close);
        base.run();
        assertClosedAt(seconds(1), outgoing);
        assertNull(outgoing.closed.get());
    }
}
