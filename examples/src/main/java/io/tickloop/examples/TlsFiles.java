package io.tickloop.examples;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Makes TLS contexts from files. The message of an {@link IOException} is meant for the user. */
final class TlsFiles {
    /** A password on the command line would show in the list of processes. */
    static final String PASSWORD_VARIABLE = "KEYSTORE_PASSWORD";

    private TlsFiles() {}

    /** A server's context, with the key and certificates of a PKCS12 file. */
    static SSLContext serving(Path file, String password) throws IOException, GeneralSecurityException {
        ByteArrayInputStream bytes = read(file);
        KeyStore store = KeyStore.getInstance("PKCS12");
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        try {
            store.load(bytes, password.toCharArray());
            keys.init(store, password.toCharArray());
        } catch (IOException | UnrecoverableKeyException failure) {
            boolean wrongPassword = failure instanceof UnrecoverableKeyException
                    || failure.getCause() instanceof UnrecoverableKeyException;
            throw new IOException(
                    wrongPassword
                            ? "Wrong password for " + file + ": set " + PASSWORD_VARIABLE + " to the right one"
                            : file + " is not a PKCS12 file: make one with openssl pkcs12 -export",
                    failure);
        }
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias) && store.getCertificate(alias) != null) {
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(keys.getKeyManagers(), null, null);
                return context;
            }
        }
        throw new IOException(file + " holds no private key with a certificate");
    }

    /** A client's context, which trusts the certificates of a PEM file and no others. */
    static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try {
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(read(file))) {
                store.setCertificateEntry("trusted-" + store.size(), each);
            }
        } catch (CertificateException failure) {
            throw new IOException(file + " is not a PEM file of certificates", failure);
        }
        if (store.size() == 0) {
            throw new IOException(file + " holds no certificate");
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static ByteArrayInputStream read(Path file) throws IOException {
        try {
            return new ByteArrayInputStream(Files.readAllBytes(file));
        } catch (NoSuchFileException missing) {
            throw new IOException("There is no file " + file.toAbsolutePath(), missing);
        } catch (IOException failure) {
            String reason = failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
            throw new IOException("Cannot read " + file + ": " + reason, failure);
        }
    }
}
