package io.tickloop.bench.net;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The key of all TLS servers of this process: ECDSA on P-256, self-signed, and made on first use. */
final class Credentials {
    static final String HOST = "localhost";

    private static final X509Bundle BUNDLE = selfSigned();

    private Credentials() {}

    static X509Certificate certificate() {
        return BUNDLE.getCertificate();
    }

    static KeyManagerFactory keys() {
        try {
            return BUNDLE.toKeyManagerFactory();
        } catch (GeneralSecurityException failure) {
            throw new IllegalStateException("Cannot load the server's key", failure);
        }
    }

    static SSLContext serverContext() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys().getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException failure) {
            throw new IllegalStateException("Cannot set up a TLS server", failure);
        }
    }

    private static X509Bundle selfSigned() {
        try {
            return new CertificateBuilder()
                    .subject("CN=" + HOST)
                    .addSanDnsName(HOST)
                    .ecp256()
                    .setIsCertificateAuthority(true)
                    .buildSelfSigned();
        } catch (Exception failure) {
            throw new IllegalStateException("Cannot make a certificate", failure);
        }
    }
}
