package io.tickloop.net;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Certificates that are made anew for each run of the tests, and contexts that use them. */
final class Pki {
    static final X509Bundle AUTHORITY = make(
            () -> valid("CN=Test authority").setIsCertificateAuthority(true).buildSelfSigned());
    static final X509Bundle SERVER =
            issue(forLocalhost().addSanDnsName("service.test").addSanIpAddress("127.0.0.1"));
    static final SSLContext SERVER_CONTEXT = context(SERVER);
    static final SSLContext CLIENT_CONTEXT = context(null);

    private Pki() {}

    static CertificateBuilder valid(String subject) {
        return new CertificateBuilder()
                .ecp256()
                .subject(subject)
                .notBefore(Instant.now().minus(Duration.ofDays(2)))
                .notAfter(Instant.now().plus(Duration.ofDays(2)));
    }

    static CertificateBuilder forLocalhost() {
        return valid("CN=Test server").addSanDnsName("localhost");
    }

    static X509Bundle issue(CertificateBuilder certificate) {
        return make(() -> certificate.buildIssuedBy(AUTHORITY));
    }

    /** A context that trusts the authority, and shows the identity unless that is null. */
    static SSLContext context(X509Bundle identity) {
        return context(identity, AUTHORITY.toTrustManager());
    }

    static SSLContext context(X509Bundle identity, TrustManager trust) {
        return make(() -> {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity == null ? null : identity.toKeyManagerFactory().getKeyManagers(),
                    new TrustManager[] {trust},
                    null);
            return context;
        });
    }

    private static <T> T make(Callable<T> maker) {
        try {
            return maker.call();
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }
}
