package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.tickloop.EventBase;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;
import org.conscrypt.Conscrypt;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The TLS engines of BouncyCastle and Conscrypt. */
class OtherEnginesTest extends TlsTest {
    private static final Logger BOUNCY_CASTLE_LOG = Logger.getLogger("org.bouncycastle");
    private static final Map<String, Provider> PROVIDERS = Map.of(
            "BouncyCastle",
            new BouncyCastleJsseProvider(new BouncyCastleProvider()),
            "Conscrypt",
            Conscrypt.newProvider());

    /** Not an extended one, so it knows nothing of names. It trusts what the test's authority has signed. */
    private static final X509TrustManager PLAIN_TRUST = new X509TrustManager() {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("no client is trusted");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            try {
                chain[0].verify(Pki.AUTHORITY.getCertificate().getPublicKey());
            } catch (GeneralSecurityException untrusted) {
                throw new CertificateException(untrusted);
            }
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    };

    private final Probe accepted = probe().withDefaultEnd();
    private final Probe outgoing = probe();

    @BeforeAll
    static void silence() {
        BOUNCY_CASTLE_LOG.setLevel(Level.OFF);
    }

    private static SSLContext context(String provider) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS", PROVIDERS.get(provider));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX", PROVIDERS.get(provider));
        keys.init(Pki.SERVER.toKeyStore(new char[0]), new char[0]);
        context.init(keys.getKeyManagers(), new TrustManager[] {PLAIN_TRUST}, new SecureRandom());
        return context;
    }

    private Connection meet(EventBase base, String provider, boolean onServer) throws Exception {
        return onServer
                ? pair(base, server().tls(context(provider)), accepted, client(), outgoing)
                : pair(base, server(), accepted, client().tls(context(provider)), outgoing);
    }

    @ParameterizedTest
    @CsvSource({"BouncyCastle,true", "BouncyCastle,false", "Conscrypt,true", "Conscrypt,false"})
    void aReplyAfterAHalfCloseArrivesOrThereIsACause(String provider, boolean onServer) throws Exception {
        EventBase base = virtual();
        accepted.whenData(connection -> {
            accepted.collect(connection);
            connection.write(noise(100_000));
        });
        Connection connection = meet(base, provider, onServer);
        connection.write(bytes("get"));
        connection.shutdownOutput();

        base.run();

        assertEquals("get", accepted.text());
        if (outgoing.closed.get() == null || outgoing.ended.isDone()) {
            assertArrayEquals(noise(100_000), outgoing.received.toByteArray());
        } else {
            assertCause(onServer ? accepted : outgoing, SSLException.class, "both directions");
        }
    }

    @ParameterizedTest
    @CsvSource({"BouncyCastle,true", "BouncyCastle,false", "Conscrypt,true", "Conscrypt,false"})
    void aReplyAndAnOrderlyCloseWork(String provider, boolean onServer) throws Exception {
        EventBase base = virtual();
        accepted.whenData(connection -> {
            connection.write(noise(MIB));
            connection.close();
        });
        meet(base, provider, onServer).write(bytes("get"));

        base.run();

        assertArrayEquals(noise(MIB), outgoing.received.toByteArray());
        assertNull(accepted.closed.get());
        assertNull(outgoing.closed.get());
    }

    @ParameterizedTest
    @CsvSource({
        "Conscrypt,other.test,false",
        "Conscrypt,127.0.0.2,false",
        "Conscrypt,SERVICE.test,true",
        "Conscrypt,127.0.0.1,true",
        "BouncyCastle,other.test,false",
        "BouncyCastle,service.test,true"
    })
    void theNameIsCheckedWithAPlainTrustManagerToo(String provider, String name, boolean right) throws Exception {
        EventBase base = virtual();
        pair(base, server(), accepted, client().tls(context(provider)).tlsPeerName(name), outgoing)
                .write(bytes("secret"));

        runFor(base, seconds(10));

        assertEquals(right ? "secret" : "", accepted.text());
        assertEquals(right, outgoing.opened.isDone());
        assertEquals(!right, outgoing.closed.getNow(null) instanceof SSLException);
        assertFalse(accepted.ended.isDone());
    }
}
