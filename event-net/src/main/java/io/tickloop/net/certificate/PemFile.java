package io.tickloop.net.certificate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The blocks of one PEM file. Whatever stands between them is ignored. Each exception names the file, and none quotes it
 * or carries a cause that might.
 */
final class PemFile {
    private static final Pattern BEGINNING = Pattern.compile("-----BEGIN ");
    private static final Pattern BLOCK = Pattern.compile("(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----");

    /** Blanks and the bytes of a byte-order mark may come first. Any other text turns a BEGIN line into a comment. */
    private static final Pattern MARKER_LINE = Pattern.compile("[\\s\\xEF\\xBB\\xBF]*+-----");

    private final Path path;
    private final List<MatchResult> blocks;

    PemFile(Path path) throws IOException {
        this.path = path;
        String text = read(path)
                .lines()
                .filter(line -> !BEGINNING.matcher(line).find()
                        || MARKER_LINE.matcher(line).lookingAt())
                .collect(Collectors.joining("\n"));
        this.blocks = BLOCK.matcher(text).results().toList();
        if (BEGINNING.matcher(text).results().count() != blocks.size()) {
            throw problem("is cut short or damaged: a BEGIN line has no END line");
        }
    }

    private static String read(Path path) throws IOException {
        try {
            return Files.readString(path, ISO_8859_1);
        } catch (NoSuchFileException missing) {
            throw new IOException("There is no file " + path.toAbsolutePath(), missing);
        } catch (IOException failure) {
            String reason = failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
            throw new IOException("Cannot read " + path + ": " + reason, failure);
        }
    }

    /** Returns at least one. */
    List<X509Certificate> certificates() throws IOException {
        List<X509Certificate> found = new ArrayList<>();
        try {
            for (MatchResult block : endingIn("CERTIFICATE")) {
                var der = new ByteArrayInputStream(bytes(block));
                found.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(der));
                if (block.group(1).startsWith("TRUSTED") && der.available() > 0) {
                    // They may say that this very authority must be rejected.
                    throw problem(
                            "has a certificate with OpenSSL's trust settings, which are not supported, its number "
                                    + found.size() + ": give a file of plain certificates");
                }
            }
        } catch (CertificateException | IllegalArgumentException damaged) {
            throw problem("has a damaged certificate, its number " + (found.size() + 1));
        }
        if (found.isEmpty()) {
            throw problem(
                    endingIn("PRIVATE KEY").isEmpty()
                            ? "holds no certificate in PEM form"
                            : "holds a private key, but no certificate: give the chain first, and then the key");
        }
        return found;
    }

    PrivateKey privateKey() throws IOException {
        List<MatchResult> keys = endingIn("PRIVATE KEY");
        if (keys.size() != 1) {
            throw problem(keys.isEmpty() ? "holds no private key in PEM form" : "holds more than one private key");
        }
        MatchResult key = keys.get(0);
        if (key.group(1).startsWith("ENCRYPTED") || key.group(2).contains(",ENCRYPTED")) {
            throw problem("holds an encrypted key: decrypt it with openssl pkey");
        }
        try {
            return switch (key.group(1)) {
                case "PRIVATE KEY" -> PrivateKeys.fromPkcs8(bytes(key));
                case "RSA PRIVATE KEY" -> PrivateKeys.fromPkcs1(bytes(key));
                case "EC PRIVATE KEY" -> PrivateKeys.fromSec1(bytes(key));
                default -> throw problem("holds a key in a form other than PKCS #8, PKCS #1 and SEC 1");
            };
        } catch (GeneralSecurityException | IllegalArgumentException unreadable) {
            throw problem("holds a key that is damaged, or is not RSA, Ed25519, or EC on a named curve");
        }
    }

    private List<MatchResult> endingIn(String label) {
        return blocks.stream().filter(block -> block.group(1).endsWith(label)).toList();
    }

    private static byte[] bytes(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private IOException problem(String what) {
        return new IOException(path + " " + what);
    }
}
