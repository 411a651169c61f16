package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.tickloop.EventBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;

/** What the tests of {@link PemFiles} share. */
abstract class PemTest extends TlsTest {
    static final X509Bundle RSA = Pki.issue(named("rsa.test").rsa2048());
    static final X509Bundle EC = Pki.issue(named("ec.test"));
    static final X509Bundle ED = Pki.issue(named("ed.test").algorithm(CertificateBuilder.Algorithm.ed25519));
    static final X509Bundle WILD = Pki.issue(Pki.valid("CN=*.many.test"));

    static CertificateBuilder named(String host) {
        return Pki.valid("CN=" + host).addSanDnsName(host);
    }

    Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".pem"), text);
    }

    static String block(String label, byte[] der) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der));
    }

    static String chain(X509Bundle identity) {
        return identity.getCertificatePathPEM().replace("\r", "");
    }

    static String pkcs8(X509Bundle identity) {
        return block("PRIVATE KEY", identity.getKeyPair().getPrivate().getEncoded());
    }

    static String traditional(X509Bundle identity) throws IOException {
        var info = PrivateKeyInfo.getInstance(identity.getKeyPair().getPrivate().getEncoded());
        if (identity.equals(RSA)) {
            return block(
                    "RSA PRIVATE KEY", info.parsePrivateKey().toASN1Primitive().getEncoded());
        }
        var curve = info.getPrivateKeyAlgorithm().getParameters();
        var key = new ECPrivateKey(
                256, ECPrivateKey.getInstance(info.parsePrivateKey()).getKey(), curve);
        return block("EC PARAMETERS", curve.toASN1Primitive().getEncoded()) + block("EC PRIVATE KEY", key.getEncoded());
    }

    PemFiles.Builder serving(X509Bundle... identities) throws IOException {
        PemFiles.Builder builder = PemFiles.builder();
        for (X509Bundle identity : identities) {
            builder.certificate(file(chain(identity)), file(pkcs8(identity)));
        }
        return builder;
    }

    ConnectionOptions asking(String name) {
        return client().tlsPeerName(name).tlsParameters(tls -> tls.setEndpointIdentificationAlgorithm(""));
    }

    /** Returns the subject of the certificate that a client is shown. */
    String shown(ConnectionOptions server, ConnectionOptions client) throws Exception {
        EventBase base = virtual();
        Probe outgoing = probe();
        pair(base, server.executor(Runnable::run), echo(), client, outgoing).write(bytes("hi"));
        runFor(base, seconds(1));
        return outgoing.text().equals("hi")
                ? outgoing.opened.get().tlsSession().getPeerPrincipal().getName()
                : "refused";
    }

    static void assertRefused(PemFiles.Builder builder, Object file, String fault, String secret) {
        var refusal = assertThrows(IOException.class, builder::load);
        assertTrue(
                refusal.getMessage().contains(file.toString())
                        && refusal.getMessage().contains(fault),
                refusal::toString);
        for (Throwable each = refusal; each != null; each = each.getCause()) {
            assertFalse(each.toString().contains(secret));
        }
    }
}
