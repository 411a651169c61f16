package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.tickloop.EventBase;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which certificate is shown, and which is trusted. */
class PemChoiceTest extends PemTest {
    private static X509Bundle expiredIn2020(CertificateBuilder certificate) throws Exception {
        return certificate
                .notBefore(Instant.parse("2019-01-01T00:00:00Z"))
                .notAfter(Instant.parse("2020-01-01T00:00:00Z"))
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTrustedCertificateThatHasExpiredIsRefusedAndHarmsNoOther(boolean selfSigned) throws Exception {
        X509Bundle expired = expiredIn2020(named("old.test"));
        X509Bundle peer =
                selfSigned ? expired : named("old.test").subject("CN=Young").buildIssuedBy(expired);
        Path alone = file(expired.getRootCertificatePEM());
        Path bundle = file(expired.getRootCertificatePEM() + Pki.AUTHORITY.getRootCertificatePEM());

        for (Path trusted : List.of(alone, bundle)) {
            ConnectionOptions checking =
                    client().tls(PemFiles.builder().trust(trusted).load().context());
            EventBase base = virtual();
            Probe outgoing = probe();
            pair(
                    base,
                    server().tls(serving(peer).load().context()),
                    probe(),
                    checking.tlsPeerName("old.test"),
                    outgoing);
            runFor(base, seconds(10));
            assertCause(outgoing, SSLException.class, "CN=old.test", "2020-01-01");

            ConnectionOptions demanding = server(tls -> tls.setNeedClientAuth(true))
                    .tls(serving(EC).trust(trusted).load().context());
            assertEquals("refused", shown(demanding, asking("ec.test").tls(Pki.context(peer))));
            assertEquals(
                    trusted.equals(bundle) ? "CN=ec.test" : "refused",
                    shown(demanding, asking("ec.test").tls(Pki.context(RSA))));
        }
    }

    @Test
    void theDefaultsCanBeTrustedBesideOurOwn() throws Exception {
        X509Bundle own = named("own.test").setIsCertificateAuthority(true).buildSelfSigned();
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("public", Pki.AUTHORITY.getCertificate());
        Path defaults = folder.resolve("cacerts");
        try (OutputStream out = Files.newOutputStream(defaults)) {
            store.store(out, new char[0]);
        }
        PemFiles.Builder builder = PemFiles.builder().trustText(own.getRootCertificatePEM());
        ConnectionOptions onlyOwn;
        ConnectionOptions both;
        System.setProperty("javax.net.ssl.trustStore", defaults.toString());
        try {
            onlyOwn = asking("any.test").tls(builder.load().context());
            both = asking("any.test").tls(builder.trustDefaults().load().context());
        } finally {
            System.clearProperty("javax.net.ssl.trustStore");
        }

        assertEquals("refused", shown(server(), onlyOwn));
        assertEquals("CN=Test server", shown(server(), both));
        assertEquals("CN=own.test", shown(server().tls(serving(own).load().context()), both));
    }

    @Test
    void socketFactoriesAndTheirServerSocketsFollowAReload() throws Exception {
        Path both = file(chain(EC) + pkcs8(EC));
        PemFiles pem = PemFiles.builder()
                .certificate(both, both)
                .trustText(Pki.AUTHORITY.getRootCertificatePEM())
                .load();
        SSLSocketFactory clients = pem.context().getSocketFactory();
        var door = (SSLServerSocket)
                closeLater(pem.context().getServerSocketFactory().createServerSocket(0, 1, ANY_PORT.getAddress()));
        door.setEnabledProtocols(new String[] {protocol});
        door.setNeedClientAuth(true);
        assertShowEachOther("CN=ec.test", door, clients);

        Files.writeString(both, chain(RSA) + pkcs8(RSA));
        pem.reload();

        assertShowEachOther("CN=rsa.test", door, clients);
    }

    private void assertShowEachOther(String subject, SSLServerSocket door, SSLSocketFactory clients) throws Exception {
        var seenByServer = inBackground(() -> ((SSLSocket) closeLater(door.accept()))
                .getSession()
                .getPeerPrincipal()
                .getName());
        var client = (SSLSocket) closeLater(clients.createSocket(door.getInetAddress(), door.getLocalPort()));
        assertEquals(subject, client.getSession().getPeerPrincipal().getName());
        assertEquals(protocol, client.getSession().getProtocol());
        assertEquals(subject, seenByServer.get());
    }

    /** On TLS 1.2 its ciphers say so. On TLS 1.3 only its signature algorithms can, which Java 19 lets one set. */
    private ConnectionOptions withOnlyRsa(ConnectionOptions client) {
        if (protocol.equals(Variants.TLS_12)) {
            return client.tlsParameters(
                    tls -> tls.setCipherSuites(new String[] {"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"}));
        }
        assumeTrue(Runtime.version().feature() >= 19);
        return client.tlsParameters(tls -> assertDoesNotThrow(() -> SSLParameters.class
                .getMethod("setSignatureSchemes", String[].class)
                .invoke(tls, (Object) new String[] {"rsa_pss_rsae_sha256", "rsa_pkcs1_sha256"})));
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, first, same names",
        "b.many.test, first, same names",
        "exact.many.test, exact, *.many.test",
        "lonely.test, lonely, same names"
    })
    void aServerPicksTheBestMatchThatTheClientCanUse(String asked, String forAny, String forRsa) throws Exception {
        X509Bundle authority = Pki.valid("CN=RSA authority")
                .rsa2048()
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        X509Bundle[] identities = {
            Pki.valid("CN=first")
                    .addSanDnsName("a.test")
                    .addSanDnsName("b.many.test")
                    .buildIssuedBy(authority, "SHA256withRSA"),
            Pki.valid("CN=*.many.test").rsa2048().buildIssuedBy(authority, "SHA256withRSA"),
            Pki.valid("CN=same names")
                    .addSanDnsName("b.many.test")
                    .addSanDnsName("a.test")
                    .rsa2048()
                    .buildIssuedBy(authority, "SHA256withRSA"),
            Pki.valid("CN=exact").addSanDnsName("exact.many.test").buildIssuedBy(authority, "SHA256withRSA"),
            Pki.valid("CN=lonely").addSanDnsName("lonely.test").buildIssuedBy(authority, "SHA256withRSA")
        };
        ConnectionOptions server = server().tls(serving(identities).load().context());
        Supplier<ConnectionOptions> client = () -> asking(asked).tls(Pki.context(null, authority.toTrustManager()));

        assertEquals("CN=" + forAny, shown(server, client.get()));
        assertEquals("CN=" + forRsa, shown(server, withOnlyRsa(client.get())));
    }

    @Test
    void aClientShowsNoCertificateFromAnIssuerThatTheServerDoesNotName() throws Exception {
        X509Bundle stranger =
                named("stranger.test").setIsCertificateAuthority(true).buildSelfSigned();
        PemFiles pem = serving(stranger)
                .trustText(Pki.AUTHORITY.getRootCertificatePEM())
                .load();

        assertEquals("CN=Test server", shown(server(tls -> tls.setWantClientAuth(true)), client().tls(pem.context())));
    }
}
