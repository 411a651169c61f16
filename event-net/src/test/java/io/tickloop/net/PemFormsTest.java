package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.pkitesting.X509Bundle;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.util.PBKDF2Config;
import org.bouncycastle.crypto.util.PBKDFConfig;
import org.bouncycastle.crypto.util.ScryptConfig;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfoBuilder;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEOutputEncryptorBuilder;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.Test;

/** The forms in which people have their certificates and keys. */
class PemFormsTest extends PemTest {
    private static final String PHRASE = "sésame ouvre-toi";
    private static final BouncyCastleProvider BOUNCY_CASTLE = new BouncyCastleProvider();
    private static final String AUTHORITY = block("CERTIFICATE", encoded(Pki.AUTHORITY));
    private static final String LEAF = block("CERTIFICATE", encoded(EC));
    private static final String SECRET = pkcs8(EC).lines().toList().get(1).substring(40);

    private static byte[] encoded(X509Bundle identity) {
        return assertDoesNotThrow(() -> identity.getCertificate().getEncoded());
    }

    private static String encrypted(ASN1ObjectIdentifier cipher, PBKDFConfig derivation) throws Exception {
        return encrypted(new JcePKCSPBEOutputEncryptorBuilder(derivation, cipher));
    }

    private static String encrypted(JcePKCSPBEOutputEncryptorBuilder scheme) throws Exception {
        var encryptor = scheme.setProvider(BOUNCY_CASTLE).build(PHRASE.toCharArray());
        var key = PrivateKeyInfo.getInstance(EC.getKeyPair().getPrivate().getEncoded());
        return block(
                "ENCRYPTED PRIVATE KEY",
                new PKCS8EncryptedPrivateKeyInfoBuilder(key).build(encryptor).getEncoded());
    }

    private static PBKDFConfig pbkdf2(AlgorithmIdentifier hash) {
        return new PBKDF2Config.Builder().withPRF(hash).withIterationCount(2048).build();
    }

    private void assertServes(PemFiles.Builder builder) throws Exception {
        assertEquals("CN=ec.test", shown(server().tls(builder.load().context()), client().tlsPeerName("ec.test")));
    }

    private void assertTrusts(PemFiles.Builder builder) throws Exception {
        assertEquals(
                "CN=ec.test",
                shown(
                        server().tls(serving(EC).load().context()),
                        client().tlsPeerName("ec.test").tls(builder.load().context())));
    }

    @Test
    void eachBlockOfAPrintedListIsRead() throws Exception {
        String other = block("CERTIFICATE", encoded(RSA)).strip();
        for (String form : List.of("[%s %s]", "[%s, %s]\n", "[\"%s\",\n \"%s\"]", "('%s', '%s')")) {
            assertTrusts(PemFiles.builder().trust(file(form.formatted(AUTHORITY.strip(), other))));
            assertTrusts(PemFiles.builder().trust(file(form.formatted(other, AUTHORITY.strip()))));
        }
    }

    @Test
    void aBlockThatIsNeitherReadNorCommentedOutRefusesItsFile() throws Exception {
        Map<String, String> faults = Map.of(
                "ca_chain    " + AUTHORITY,
                "other text in front",
                "> " + AUTHORITY,
                "other text in front",
                AUTHORITY.substring(1),
                "do not pair up",
                AUTHORITY.substring(0, 20),
                "do not pair up",
                AUTHORITY.replace("\nM", "\n#M"),
                "damaged certificate",
                block("PKCS7", new byte[9]),
                "openssl pkcs7",
                new String(AUTHORITY.getBytes(StandardCharsets.UTF_16LE), UTF_8),
                "UTF-16");
        for (var fault : faults.entrySet()) {
            Path bad = file(LEAF + fault.getKey());
            assertRefused(PemFiles.builder().trust(bad), bad, fault.getValue(), SECRET);
        }
    }

    @Test
    void textServesInPlaceOfFilesHoweverItsLinesEnd() throws Exception {
        for (String lineEnd : List.of("\n", "\r\n", "\\n", "\\r\\n", " ")) {
            UnaryOperator<String> stored = text -> '"' + text.replace("\n", lineEnd) + '"';
            assertServes(PemFiles.builder().certificateText(stored.apply(chain(EC)), stored.apply(pkcs8(EC))));
            assertTrusts(PemFiles.builder().trustText(stored.apply(LEAF + AUTHORITY)));
        }
    }

    @Test
    void badTextIsNamedAndNotShown() {
        assertRefused(
                PemFiles.builder().certificateText(pkcs8(EC), chain(EC)),
                "chain text of certificate 1",
                "chain first",
                SECRET);
        assertRefused(
                PemFiles.builder().certificateText(chain(EC), SECRET),
                "key text of certificate 1",
                "no private key",
                SECRET);
        assertRefused(PemFiles.builder().trustText(AUTHORITY).trustText(""), "trust entry 2", "no certificate", SECRET);
    }

    @Test
    void aPassPhraseOpensAKeyAlsoForAReload() throws Exception {
        Map<ASN1ObjectIdentifier, AlgorithmIdentifier> schemes = Map.of(
                PKCSObjectIdentifiers.des_EDE3_CBC, PBKDF2Config.PRF_SHA256,
                NISTObjectIdentifiers.id_aes128_CBC, PBKDF2Config.PRF_SHA1,
                NISTObjectIdentifiers.id_aes192_CBC, PBKDF2Config.PRF_SHA512,
                NISTObjectIdentifiers.id_aes256_CBC, PBKDF2Config.PRF_SHA256);
        for (var scheme : schemes.entrySet()) {
            char[] phrase = PHRASE.toCharArray();
            PemFiles.Builder builder = PemFiles.builder()
                    .certificate(file(chain(EC)), file(encrypted(scheme.getKey(), pbkdf2(scheme.getValue()))))
                    .passphrase("that of another key".toCharArray())
                    .passphrase(phrase);
            Arrays.fill(phrase, ' ');

            assertServes(builder);
            builder.load().reload();
        }
        assertServes(serving(EC).passphrase(PHRASE.toCharArray()));
    }

    @Test
    void aKeyThatCannotBeOpenedGetsItsRemedy() throws Exception {
        Path chain = file(chain(EC));
        Path usual = file(encrypted(NISTObjectIdentifiers.id_aes256_CBC, pbkdf2(PBKDF2Config.PRF_SHA256)));
        assertRefused(PemFiles.builder().certificate(chain, usual), usual, "passphrase()", SECRET);
        for (String wrong : List.of("", PHRASE + "\n")) {
            assertRefused(
                    PemFiles.builder().certificate(chain, usual).passphrase(wrong.toCharArray()),
                    usual,
                    "does not open",
                    PHRASE);
        }
        Map<String, String> unsupported = Map.of(
                encrypted(NISTObjectIdentifiers.id_aes256_CBC, new ScryptConfig.Builder(16, 1, 1).build()), "scrypt",
                encrypted(NISTObjectIdentifiers.id_aes256_GCM, pbkdf2(PBKDF2Config.PRF_SHA256)), "another cipher",
                encrypted(new JcePKCSPBEOutputEncryptorBuilder(PKCSObjectIdentifiers.pbeWithSHAAnd3_KeyTripleDES_CBC)),
                        "before PBES2",
                traditional(EC).replace("KEY-----\nM", "KEY-----\nProc-Type: 4,ENCRYPTED\n\nM"), "Proc-Type");
        for (var key : unsupported.entrySet()) {
            Path bad = file(key.getKey());
            PemFiles.Builder builder =
                    PemFiles.builder().certificate(chain, bad).passphrase(PHRASE.toCharArray());
            assertRefused(builder, bad, key.getValue(), SECRET);
            assertRefused(builder, bad, "openssl pkcs8 -topk8", PHRASE);
        }
    }

    @Test
    void whatNginxLoadsIsLoaded() throws Exception {
        for (String rest : List.of(
                block("X9.42 DH PARAMETERS", new byte[9]) + pkcs8(EC),
                pkcs8(EC) + pkcs8(EC),
                pkcs8(EC) + traditional(EC),
                pkcs8(EC).replace("PRIVATE", "EC PRIVATE"),
                pkcs8(EC).replace("PRIVATE", "RSA PRIVATE"),
                traditional(EC).replace("EC PRIVATE", "private"))) {
            Path both = file(chain(EC) + rest);
            assertServes(PemFiles.builder().certificate(both, both));
        }
    }

    @Test
    void anotherFormOrCurveGetsTheCommandsThatConvert() throws Exception {
        var pkcs12 = new ByteArrayOutputStream();
        EC.toKeyStore(new char[0]).store(pkcs12, new char[0]);
        var otherCurve = new ECPrivateKey(256, BigInteger.TEN, SECObjectIdentifiers.secp256k1);
        var unknownCurve = new ECPrivateKey(256, BigInteger.TEN, new ASN1ObjectIdentifier("1.2.156.10197.1.301"));
        for (byte[] content : List.of(
                encoded(EC),
                EC.getKeyPair().getPrivate().getEncoded(),
                pkcs12.toByteArray(),
                (chain(EC) + pkcs8(EC)).getBytes(StandardCharsets.UTF_16),
                bytes(block("EC PRIVATE KEY", otherCurve.getEncoded())),
                bytes(block("EC PRIVATE KEY", unknownCurve.getEncoded())))) {
            Path bad = Files.write(file(""), content);
            for (String part :
                    List.of("Only PEM text", "P-256", "openssl x509 -inform der", "openssl pkcs12", "UTF-16")) {
                assertRefused(PemFiles.builder().certificate(file(chain(EC)), bad), bad, part, SECRET);
            }
        }
    }
}
