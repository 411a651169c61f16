package io.tickloop.net.certificate;

import static io.tickloop.net.certificate.Der.IDENTIFIER;
import static io.tickloop.net.certificate.Der.INTEGER;
import static io.tickloop.net.certificate.Der.OCTET_STRING;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A PKCS #8 key under a pass phrase, in the scheme PBES2 of RFC 8018. The JDK's {@code EncryptedPrivateKeyInfo} knows
 * only some of its ciphers, and not the 3DES that {@code openssl req} writes.
 */
final class EncryptedKey {
    /** That takes several seconds. OpenSSL's default is 2,048. */
    private static final int MOST_ITERATIONS = 10_000_000;

    // Object identifiers, in hexadecimal.
    private static final String PBES2 = "2a864886f70d01050d";
    private static final String PBKDF2 = "2a864886f70d01050c";
    private static final String SHA_1 = "2a864886f70d0207";

    private static final Map<String, String> HASHES = Map.ofEntries(
            Map.entry(SHA_1, "SHA1"),
            Map.entry("2a864886f70d0208", "SHA224"),
            Map.entry("2a864886f70d0209", "SHA256"),
            Map.entry("2a864886f70d020a", "SHA384"),
            Map.entry("2a864886f70d020b", "SHA512"));

    private static final Map<String, Encryption> CIPHERS = Map.of(
            "608648016503040102", new Encryption("AES", 128),
            "608648016503040116", new Encryption("AES", 192),
            "60864801650304012a", new Encryption("AES", 256),
            "2a864886f70d0307", new Encryption("DESede", 192));

    private record Encryption(String algorithm, int keyBits) {}

    private final byte[] salt;
    private final int iterations;
    private final String hash;
    private final Encryption encryption;
    private final byte[] initialVector;
    private final byte[] encrypted;

    private EncryptedKey(byte[] der, PemSource source) throws IOException {
        Der whole = new Der(der).nextSequence();
        Der scheme = whole.nextSequence();
        encrypted = whole.next(OCTET_STRING);
        if (!identifier(scheme).equals(PBES2)) {
            throw unsupported(source, "in a scheme from before PBES2");
        }
        Der parts = scheme.nextSequence();
        Der derivation = parts.nextSequence();
        if (!identifier(derivation).equals(PBKDF2)) {
            throw unsupported(source, "with scrypt, or another function than PBKDF2");
        }

        Der settings = derivation.nextSequence();
        salt = settings.next(OCTET_STRING);
        var count = new BigInteger(settings.next(INTEGER));
        if (count.compareTo(BigInteger.valueOf(MOST_ITERATIONS)) > 0) {
            throw unsupported(source, "with more than " + MOST_ITERATIONS + " iterations");
        }
        iterations = count.intValue();
        if (settings.hasNext(INTEGER)) {
            settings.next(INTEGER); // The length of the key, which follows from the cipher.
        }
        String knownHash = HASHES.get(settings.hasNext() ? identifier(settings.nextSequence()) : SHA_1);

        Der cipher = parts.nextSequence();
        Encryption knownCipher = CIPHERS.get(identifier(cipher));
        if (knownHash == null || knownCipher == null) {
            throw unsupported(
                    source, "with another cipher than AES-CBC and 3DES, or another hash than SHA-1 and SHA-2");
        }
        hash = knownHash;
        encryption = knownCipher;
        initialVector = cipher.next(OCTET_STRING);
    }

    /** Returns the plain PKCS #8 key. */
    static byte[] open(byte[] der, List<char[]> passphrases, PemSource source)
            throws IOException, GeneralSecurityException {
        if (passphrases.isEmpty()) {
            throw source.problem(
                    "holds an encrypted key: give its pass phrase with passphrase(), or decrypt it with \"openssl pkey\"");
        }
        var key = new EncryptedKey(der, source);
        for (char[] passphrase : passphrases) {
            try {
                byte[] plain = key.decrypt(passphrase);
                // One wrong phrase in 256 gives a valid padding, but hardly ever the beginning of a key too.
                new Der(plain).nextSequence().next(INTEGER);
                return plain;
            } catch (BadPaddingException | IllegalArgumentException ignored) {
                // The next phrase may be the right one.
            }
        }
        throw source.problem("holds an encrypted key that the pass phrase does not open: look for a line end or blanks"
                + " in the phrase, and try it with \"openssl pkey -noout -in FILE\"");
    }

    static IOException unsupported(PemSource source, String how) {
        return source.problem("holds an encrypted key " + how + ", which is not supported: convert it with"
                + " \"openssl pkcs8 -topk8 -v2 aes-256-cbc -in FILE -out NEW\"");
    }

    @SuppressWarnings("InsecureCryptoUsage") // Whoever wrote the key has chosen the cipher.
    private byte[] decrypt(char[] passphrase) throws GeneralSecurityException {
        byte[] secret = SecretKeyFactory.getInstance("PBKDF2WithHmac" + hash)
                .generateSecret(new PBEKeySpec(passphrase, salt, iterations, encryption.keyBits()))
                .getEncoded();
        Cipher cipher = Cipher.getInstance(encryption.algorithm() + "/CBC/PKCS5Padding");
        cipher.init(
                Cipher.DECRYPT_MODE,
                new SecretKeySpec(secret, encryption.algorithm()),
                new IvParameterSpec(initialVector));
        return cipher.doFinal(encrypted);
    }

    private static String identifier(Der algorithm) {
        return HexFormat.of().formatHex(algorithm.next(IDENTIFIER));
    }
}
