package io.tickloop.net.certificate;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts certificates for as long as they are valid. The JDK never looks at the dates of one that it is told to trust,
 * so its trust manager is given only those that are valid now, and is made anew when that changes. It is thread-safe.
 */
final class Authorities extends X509ExtendedTrustManager {
    private final List<X509Certificate> all;
    private final InstantSource clock;
    private volatile @Nullable Current current;

    private record Current(List<X509Certificate> valid, X509ExtendedTrustManager manager) {}

    private interface Check {
        void by(X509ExtendedTrustManager manager) throws CertificateException;
    }

    Authorities(List<X509Certificate> all, InstantSource clock) {
        this.all = List.copyOf(all);
        this.clock = clock;
    }

    /** Those of the JDK's own trust store, or of the one that its system properties name. */
    static List<X509Certificate> ofTheJdk() throws GeneralSecurityException {
        return List.of(managerOf(null).getAcceptedIssuers());
    }

    private static X509ExtendedTrustManager managerOf(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    }

    private List<X509Certificate> validNow() {
        Instant now = clock.instant();
        return all.stream()
                .filter(each -> !now.isBefore(each.getNotBefore().toInstant())
                        && !now.isAfter(each.getNotAfter().toInstant()))
                .toList();
    }

    private X509ExtendedTrustManager managerFor(List<X509Certificate> valid) throws CertificateException {
        if (valid.isEmpty()) {
            throw new CertificateException("None of the trusted certificates is valid now");
        }
        Current last = current;
        if (last == null || !last.valid().equals(valid)) {
            try {
                KeyStore store = KeyStore.getInstance("PKCS12");
                store.load(null, null);
                for (X509Certificate authority : valid) {
                    store.setCertificateEntry(Integer.toString(store.size()), authority);
                }
                last = new Current(valid, managerOf(store));
            } catch (GeneralSecurityException | IOException failure) {
                throw new CertificateException("This JDK cannot make a trust manager", failure);
            }
            current = last;
        }
        return last.manager();
    }

    /** A refusal names the trusted certificate that is out of date, if the peer's chain leads to one. */
    private void check(X509Certificate[] chain, Check check) throws CertificateException {
        List<X509Certificate> valid = validNow();
        try {
            check.by(managerFor(valid));
        } catch (CertificateException refusal) {
            for (X509Certificate authority : all) {
                if (isIssuerIn(chain, authority) && valid.stream().noneMatch(other -> isIssuerIn(chain, other))) {
                    var expired =
                            new CertificateExpiredException("The trusted certificate of %s is valid only from %s to %s"
                                    .formatted(
                                            authority.getSubjectX500Principal(),
                                            authority.getNotBefore().toInstant(),
                                            authority.getNotAfter().toInstant()));
                    expired.initCause(refusal);
                    throw expired;
                }
            }
            throw refusal;
        }
    }

    private static boolean isIssuerIn(X509Certificate[] chain, X509Certificate authority) {
        return Arrays.stream(chain)
                .anyMatch(each -> each.equals(authority)
                        || each.getIssuerX500Principal().equals(authority.getSubjectX500Principal()));
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return validNow().toArray(X509Certificate[]::new);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        check(chain, manager -> manager.checkClientTrusted(chain, type));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        check(chain, manager -> manager.checkClientTrusted(chain, type, socket));
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        check(chain, manager -> manager.checkClientTrusted(chain, type, engine));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        check(chain, manager -> manager.checkServerTrusted(chain, type));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        check(chain, manager -> manager.checkServerTrusted(chain, type, socket));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        check(chain, manager -> manager.checkServerTrusted(chain, type, engine));
    }
}
