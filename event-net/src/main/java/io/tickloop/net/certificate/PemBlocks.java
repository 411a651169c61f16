package io.tickloop.net.certificate;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The blocks of one PEM text. Each block that is not commented out is read, or the text is refused, and whatever stands
 * between blocks is ignored. Each exception names the source, and none quotes it or carries a cause that might.
 */
final class PemBlocks {
    /** It also matches a marker that is cut short, which then has no label. */
    private static final Pattern MARKER = Pattern.compile("(?i)-----(BEGIN|END) (?:(.{1,80}?)-----)?");

    /** Blanks, a byte-order mark as a character or as bytes, and what is printed around the strings of a list. */
    private static final String DECORATION = "[\\s\\uFEFF\\xEF\\xBB\\xBF\\[\\](){}\"',]*+";

    private static final Pattern NOTHING = Pattern.compile(DECORATION);
    private static final Pattern COMMENT = Pattern.compile(DECORATION + "(#|;|//)");
    private static final Pattern BLANKS = Pattern.compile("\\s+");

    private static final String CUT_SHORT = "is cut short or damaged: its BEGIN and END lines do not pair up";

    private final PemSource source;
    private final List<Block> blocks = new ArrayList<>();

    /** It is a class, since a record would print a key. */
    private static final class Block {
        final String label;
        final String body;

        Block(String label, String body) {
            this.label = label;
            this.body = body;
        }

        byte[] bytes() {
            return Base64.getDecoder().decode(BLANKS.matcher(body).replaceAll(""));
        }
    }

    PemBlocks(PemSource source) throws IOException {
        this.source = source;
        String text = source.read();
        if (text.indexOf('\0') >= 0) {
            throw source.problemOfForm("is not all text");
        }
        List<MatchResult> markers = MARKER.matcher(text).results().toList();
        // Where the last block ended, since the next may follow on the same line.
        int after = 0;
        for (int i = 0; i < markers.size(); i++) {
            MatchResult marker = markers.get(i);
            String before = lineBefore(text, after, marker);
            boolean paired = i + 1 < markers.size() && isPair(marker, markers.get(i + 1));
            boolean isComment = COMMENT.matcher(before).lookingAt();
            boolean startsLine = NOTHING.matcher(before).matches();
            if (paired) {
                MatchResult end = markers.get(++i);
                if (startsLine) {
                    blocks.add(new Block(labelOf(marker), text.substring(marker.end(), end.start())));
                    after = end.end();
                } else if (!isComment) {
                    throw source.problem("has other text in front of a BEGIN marker: start a new line there, or put #"
                            + " in front of that line to leave the block out");
                }
            } else if (startsLine) {
                throw source.problem(CUT_SHORT);
            }
        }
    }

    private static String lineBefore(String text, int earliest, MatchResult marker) {
        int start = marker.start();
        while (start > earliest && text.charAt(start - 1) != '\n' && text.charAt(start - 1) != '\r') {
            start--;
        }
        return text.substring(start, marker.start());
    }

    private static boolean isPair(MatchResult begin, MatchResult end) {
        return begin.group(1).equalsIgnoreCase("BEGIN")
                && end.group(1).equalsIgnoreCase("END")
                && begin.group(2) != null
                && begin.group(2).equalsIgnoreCase(end.group(2));
    }

    private static String labelOf(MatchResult marker) {
        return marker.group(2).strip().toUpperCase(Locale.ROOT);
    }

    /** Returns at least one. */
    List<X509Certificate> certificates() throws IOException {
        if (!endingIn("PKCS7").isEmpty()) {
            throw source.problemOfForm("holds certificates in a PKCS #7 block");
        }
        List<X509Certificate> found = new ArrayList<>();
        try {
            for (Block block : endingIn("CERTIFICATE")) {
                var der = new ByteArrayInputStream(block.bytes());
                found.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(der));
                if (block.label.startsWith("TRUSTED") && der.available() > 0) {
                    // They may say that this very authority must be rejected.
                    throw source.problem(
                            "has a certificate with OpenSSL's trust settings, which are not supported, its number "
                                    + found.size() + ": give a file of plain certificates");
                }
            }
        } catch (CertificateException | IllegalArgumentException damaged) {
            throw source.problemOfForm(
                    "has a damaged certificate, or one that this JDK cannot read, its number " + (found.size() + 1));
        }
        if (found.isEmpty()) {
            throw endingIn("PRIVATE KEY").isEmpty()
                    ? source.problemOfForm("holds no certificate")
                    : source.problem("holds a private key, but no certificate: give the chain first, and then the key");
        }
        return found;
    }

    /** Returns at least one. */
    List<PrivateKey> privateKeys(List<char[]> passphrases) throws IOException {
        List<PrivateKey> keys = new ArrayList<>();
        for (Block block : endingIn("PRIVATE KEY")) {
            keys.add(decode(block, passphrases));
        }
        if (keys.isEmpty()) {
            throw source.problemOfForm("holds no private key");
        }
        return keys;
    }

    private PrivateKey decode(Block key, List<char[]> passphrases) throws IOException {
        if (key.body.contains(",ENCRYPTED")) {
            throw EncryptedKey.unsupported(source, "in OpenSSL's old form, with a Proc-Type line");
        }
        try {
            return switch (key.label) {
                // Tools mix these labels up, so the content decides.
                case "PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY" -> PrivateKeys.fromAnyForm(key.bytes());
                case "ENCRYPTED PRIVATE KEY" ->
                    PrivateKeys.fromAnyForm(EncryptedKey.open(key.bytes(), passphrases, source));
                default -> throw source.problemOfForm("holds a key in a form other than PKCS #8, PKCS #1 and SEC 1");
            };
        } catch (GeneralSecurityException | IllegalArgumentException unreadable) {
            throw source.problemOfForm("holds a key that is damaged, or that this JDK cannot read");
        }
    }

    private List<Block> endingIn(String label) {
        return blocks.stream().filter(block -> block.label.endsWith(label)).toList();
    }
}
