package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.netty.pkitesting.X509Bundle;
import io.tickloop.EventBase;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemFilesTest extends PemTest {
    @Test
    void eachFormOfKeyIsReadHoweverItsFileWasSaved() throws Exception {
        Map<String, X509Bundle> keys =
                Map.of(pkcs8(RSA), RSA, traditional(RSA), RSA, pkcs8(EC), EC, traditional(EC), EC, pkcs8(ED), ED);
        UnaryOperator<String> mangled = text -> "\uFEFF"
                + text.replace("-----\n-----", "-----\nsubject=CN = é\n\n-----")
                        .replace("\n", " \r\n")
                        .strip();
        for (var key : keys.entrySet()) {
            String chain = chain(key.getValue());
            Path both = file(mangled.apply(key.getKey() + chain));
            for (Path[] files : List.of(new Path[] {file(chain), file(key.getKey())}, new Path[] {both, both})) {
                PemFiles pem =
                        PemFiles.builder().certificate(files[0], files[1]).load();

                assertEquals(
                        key.getValue()
                                .getCertificate()
                                .getSubjectX500Principal()
                                .getName(),
                        shown(server().tls(pem.context()), asking("any.test")));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rsa.test, rsa.test",
        "EC.test, ec.test",
        "ed.test, ed.test",
        "a.many.test, *.many.test",
        "exact.many.test, exact.many.test",
        "a.b.many.test, rsa.test",
        "unknown.test, rsa.test",
        "127.0.0.1, rsa.test"
    })
    void aServerPicksByNameAndFallsBackOnTheFirst(String asked, String expected) throws Exception {
        PemFiles pem =
                serving(RSA, EC, ED, WILD, Pki.issue(named("exact.many.test"))).load();

        assertEquals("CN=" + expected, shown(server().tls(pem.context()), asking(asked)));
    }

    @Test
    void trustServesBothSidesAndReplacesTheJdksAuthorities() throws Exception {
        Path authority = file(Pki.AUTHORITY.getRootCertificatePEM());
        X509Bundle stranger =
                named("stranger.test").setIsCertificateAuthority(true).buildSelfSigned();
        ConnectionOptions demanding = server(tls -> tls.setNeedClientAuth(true))
                .tls(serving(EC).trust(authority).load().context());
        ConnectionOptions client = client().tlsPeerName("ec.test");

        assertEquals(
                "CN=ec.test",
                shown(
                        demanding,
                        client.tls(
                                serving(stranger, RSA).trust(authority).load().context())));
        assertEquals(
                "refused",
                shown(
                        demanding,
                        client.tls(serving(stranger).trust(authority).load().context())));
        assertEquals("refused", shown(demanding, client.tls(serving(RSA).load().context())));
        assertEquals(
                "refused",
                shown(
                        demanding,
                        client.tlsPeerName("other.test")
                                .tls(serving(RSA).trust(authority).load().context())));
    }

    @Test
    void aBlockThatIsCommentedOutDoesNotCount() throws Exception {
        String other = Pki.valid("CN=Successor")
                .setIsCertificateAuthority(true)
                .buildSelfSigned()
                .getRootCertificatePEM();
        String authority = Pki.AUTHORITY.getRootCertificatePEM();
        ConnectionOptions server = server().tls(serving(EC).load().context());
        // As cat joins files that have no final newline, or a byte-order mark.
        Map<String, String> bundles = Map.of(
                authority.replaceAll("(?m)^", "# ") + other,
                "refused",
                other + authority.replaceAll("(?m)^", ";"),
                "refused",
                "# Each starts with -----BEGIN CERTIFICATE-----\n" + other.strip() + authority,
                "CN=ec.test",
                other + "\uFEFF" + authority.indent(2),
                "CN=ec.test");

        for (var bundle : bundles.entrySet()) {
            PemFiles pem = PemFiles.builder().trust(file(bundle.getKey())).load();

            assertEquals(
                    bundle.getValue(),
                    shown(server, client().tlsPeerName("ec.test").tls(pem.context())));
        }
    }

    /** That is what {@code openssl x509 -addreject serverAuth} writes. */
    @Test
    void anAuthorityThatItsFileRejectsIsNotTrusted() throws Exception {
        byte[] rejection = HexFormat.of().parseHex("300ca00a06082b06010505070301");
        Path file = file(block(
                "TRUSTED CERTIFICATE",
                Arrays.concatenate(Pki.AUTHORITY.getCertificate().getEncoded(), rejection)));

        assertRefused(PemFiles.builder().trust(file), file, "trust settings", "BEGIN");
    }

    /** The client could resume its first session, which must not keep old files in use. */
    @Test
    void aReloadTakesAllTheNewFilesOrNone() throws Exception {
        Path chain = file(chain(EC));
        Path key = file(pkcs8(EC));
        Path authority = file(Pki.AUTHORITY.getRootCertificatePEM());
        PemFiles pem =
                PemFiles.builder().certificate(chain, key).trust(authority).load();
        EventBase base = started();
        Listener listener = Listener.open(
                base, ANY_PORT, server(tls -> tls.setNeedClientAuth(true)).tls(pem.context()), this::echo);
        ConnectionOptions client = asking("any.test").tls(Pki.context(Pki.SERVER));
        assertEquals("CN=ec.test", shownOverTcp(listener, client));

        Files.writeString(chain, chain(RSA));
        assertThrows(IOException.class, pem::reload);
        assertEquals("CN=ec.test", shownOverTcp(listener, client));

        Files.writeString(key, pkcs8(RSA));
        pem.reload();
        assertEquals("CN=rsa.test", shownOverTcp(listener, client));

        Files.writeString(
                authority,
                Pki.valid("CN=Successor")
                        .setIsCertificateAuthority(true)
                        .buildSelfSigned()
                        .getRootCertificatePEM());
        pem.reload();
        assertEquals("refused", shownOverTcp(listener, client));
    }

    @Test
    void aReloadKeepsTheSettingsOfTheSessionCaches() throws Exception {
        PemFiles pem = PemFiles.builder().load();
        pem.context().getServerSessionContext().setSessionCacheSize(7);
        pem.context().getClientSessionContext().setSessionTimeout(60);

        pem.reload();

        assertEquals(7, pem.context().getServerSessionContext().getSessionCacheSize());
        assertEquals(60, pem.context().getClientSessionContext().getSessionTimeout());
    }

    private String shownOverTcp(Listener listener, ConnectionOptions client) throws Exception {
        Probe outgoing = probe().whenData(Connection::close);
        Connection connection = Connection.connect(started(), listener.address(), client, outgoing);
        connection.write(bytes("hi"));
        return outgoing.closed.get() == null
                ? connection.tlsSession().getPeerPrincipal().getName()
                : "refused";
    }

    @Test
    void aBadFileIsNamedWithItsFaultAndWithoutItsKey() throws Exception {
        String key = pkcs8(EC);
        String secret = key.lines().skip(1).findFirst().orElseThrow().substring(40);
        Path chain = file(chain(EC));
        Map<String, String> faults = Map.of(
                key.replace("PRIVATE", "ENCRYPTED PRIVATE"),
                "encrypted",
                traditional(EC).replace("KEY-----\nM", "KEY-----\nProc-Type: 4,ENCRYPTED\n\nM"),
                "encrypted",
                pkcs8(WILD),
                "another certificate",
                traditional(RSA),
                "another certificate",
                key.substring(0, key.length() - 30),
                "cut short",
                key.replace("KEY-----\nM", "KEY-----\n"),
                "damaged",
                block("EC PRIVATE KEY", new byte[] {0x30, 0x7f}),
                "damaged",
                key.replace("PRIVATE", "OPENSSH PRIVATE"),
                "form other than",
                key + pkcs8(RSA),
                "more than one",
                "",
                "no private key");
        for (var fault : faults.entrySet()) {
            Path bad = file(fault.getKey());
            assertRefused(PemFiles.builder().certificate(chain, bad), bad, fault.getValue(), secret);
        }
        Path otherCurve = file(block(
                "EC PRIVATE KEY", new ECPrivateKey(256, BigInteger.TEN, SECObjectIdentifiers.secp256k1).getEncoded()));
        assertRefused(PemFiles.builder().certificate(chain, otherCurve), otherCurve, "cannot sign", secret);
        Path keyFile = file(key);
        assertRefused(PemFiles.builder().certificate(keyFile, chain), keyFile, "chain first", secret);
        Path damaged = file(block("CERTIFICATE", new byte[9]));
        assertRefused(PemFiles.builder().trust(damaged), damaged, "damaged certificate", secret);
        assertRefused(PemFiles.builder().trust(folder.resolve("none")), folder.resolve("none"), "no file", secret);
        assertRefused(PemFiles.builder().trust(folder), folder, "Cannot read", secret);
    }
}
