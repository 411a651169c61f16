package io.tickloop.net.certificate;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.netty.pkitesting.CertificateBuilder;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AuthoritiesTest {
    @Test
    void aCertificateIsTrustedOnlyWhileItIsValidThoughItIsLoadedOnce() throws Exception {
        Instant start = Instant.parse("2030-01-01T00:00:00Z");
        X509Certificate[] chain = new CertificateBuilder()
                .ecp256()
                .subject("CN=For a day")
                .notBefore(start)
                .notAfter(start.plus(Duration.ofDays(1)))
                .setIsCertificateAuthority(true)
                .buildSelfSigned()
                .getCertificatePath();
        var now = new AtomicReference<>(start.minusSeconds(1));
        var authorities = new Authorities(List.of(chain), now::get);

        assertThrows(CertificateException.class, () -> authorities.checkServerTrusted(chain, "ECDHE_ECDSA"));
        now.set(start);
        authorities.checkServerTrusted(chain, "ECDHE_ECDSA");
        now.set(start.plus(Duration.ofDays(2)));
        assertThrows(CertificateException.class, () -> authorities.checkServerTrusted(chain, "ECDHE_ECDSA"));
    }
}
