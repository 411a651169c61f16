package io.tickloop.net.certificate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Where PEM text comes from. It is a class, since a record would print a key. */
public final class PemSource {
    /** What messages call it. */
    final String name;

    private final Reader reader;

    private interface Reader {
        String read() throws IOException;
    }

    private PemSource(String name, Reader reader) {
        this.name = name;
        this.reader = reader;
    }

    public static PemSource ofFile(Path path) {
        return new PemSource(path.toString(), () -> read(path));
    }

    /** Environment variables and secret stores often have a backslash and a letter in place of each line end. */
    public static PemSource ofText(String name, String text) {
        String lines = text.replace("\\r", "\r").replace("\\n", "\n");
        return new PemSource(name, () -> lines);
    }

    String read() throws IOException {
        return reader.read();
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

    IOException problem(String what) {
        return new IOException(name + " " + what);
    }

    /** A problem that may be one of form, with the forms that are read and the ways to get them. */
    IOException problemOfForm(String what) {
        return problem(what + ". Only PEM text in ASCII or UTF-8 is read, with keys that are RSA, Ed25519, or EC on the"
                + " named curves P-256, P-384 and P-521. Convert DER with \"openssl x509 -inform der -in FILE\" or"
                + " \"openssl pkey -inform der -in FILE\", PKCS #12 with \"openssl pkcs12 -nodes -in FILE\", PKCS #7 with"
                + " \"openssl pkcs7 -print_certs -in FILE\", and a curve that is spelt out with"
                + " \"openssl ec -param_enc named_curve -in FILE\". Save UTF-16 as UTF-8. Another curve needs a new key"
                + " and certificate");
    }
}
