package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.net.certificate.PemContext;
import io.tickloop.net.certificate.PemSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;

/**
 * A TLS context for servers and clients, from the PEM files that certbot, acme.sh and OpenSSL write. It is thread-safe.
 *
 * <pre>{@code
 * PemFiles pem = PemFiles.builder().certificate(Path.of("fullchain.pem"), Path.of("privkey.pem")).load();
 * ConnectionOptions options = ConnectionOptions.defaults().tls(pem.context());
 * }</pre>
 *
 * <p>A key may be RSA, EC or Ed25519, in the form PKCS #8, PKCS #1 or SEC 1. Text between the blocks of a file is
 * ignored, and so is a block whose BEGIN line starts with {@code #}, {@code ;} or {@code //}. A bad file gives an
 * {@link IOException} that names it and the cause, and never shows a key.
 */
public final class PemFiles {
    private final PemContext files;
    private final SSLContext context;

    private PemFiles(PemContext files) {
        this.files = files;
        this.context = files.asContext();
    }

    /** {@return a builder with no certificate, which trusts the JDK's authorities} */
    public static Builder builder() {
        return new Builder();
    }

    /** {@return the context for {@link ConnectionOptions#tls}, which stays the same object after a reload} */
    public SSLContext context() {
        return context;
    }

    /**
     * Reads all the files again, for the handshakes that begin from now on, also through the context's socket
     * factories. Open connections go on as they are. It blocks while it reads.
     *
     * @throws IOException if a file is bad, in which case all the old ones stay in use
     */
    public void reload() throws IOException {
        files.reload();
    }

    /** The files to read. It is not thread-safe. */
    public static final class Builder {
        private final List<PemContext.Pair> certificates = new ArrayList<>();
        private final List<char[]> passphrases = new ArrayList<>();
        private final List<PemSource> authorities = new ArrayList<>();
        private boolean trustsDefaults;

        private Builder() {}

        /**
         * Adds a certificate to show. Among those that its client can use, a server picks the one for the name that is
         * asked for (SNI), or else one with a wildcard for that name, or else the first. A client shows one from an
         * issuer that the server names, and none if the server names only others.
         *
         * @param chain the certificate, followed by those of its issuers
         * @param key its private key; this may be the same file
         * @return this builder
         */
        public Builder certificate(Path chain, Path key) {
            certificates.add(new PemContext.Pair(
                    PemSource.ofFile(requireNonNull(chain, "chain")), PemSource.ofFile(requireNonNull(key, "key"))));
            return this;
        }

        /**
         * Does what {@link #certificate} does with text, as from an environment variable or a secret store. A line end
         * may be written as the two characters {@code \n}.
         *
         * @param chain the certificate, followed by those of its issuers
         * @param key its private key; this may be the same text
         * @return this builder
         */
        public Builder certificateText(String chain, String key) {
            String which = " text of certificate " + (certificates.size() + 1);
            certificates.add(new PemContext.Pair(
                    PemSource.ofText("The chain" + which, requireNonNull(chain, "chain")),
                    PemSource.ofText("The key" + which, requireNonNull(key, "key"))));
            return this;
        }

        /**
         * Adds a pass phrase for encrypted keys, which must be PKCS #8 with PBKDF2, of up to ten million iterations,
         * and AES-CBC or 3DES. If keys have different phrases, call it once for each.
         *
         * @param passphrase it is copied and kept for {@link PemFiles#reload}, so you may clear the array
         * @return this builder
         */
        public Builder passphrase(char[] passphrase) {
            passphrases.add(requireNonNull(passphrase, "passphrase").clone());
            return this;
        }

        /**
         * Adds authorities to trust, each for as long as it is valid. With any, the JDK's own are not trusted, unless
         * you call {@link #trustDefaults}.
         *
         * @param certificates a file of one or more certificates
         * @return this builder
         */
        public Builder trust(Path certificates) {
            authorities.add(PemSource.ofFile(requireNonNull(certificates, "certificates")));
            return this;
        }

        /**
         * Does what {@link #trust} does with text, in which a line end may be written as the two characters {@code \n}.
         *
         * @param certificates one or more certificates
         * @return this builder
         */
        public Builder trustText(String certificates) {
            String name = "The text of trust entry " + (authorities.size() + 1);
            authorities.add(PemSource.ofText(name, requireNonNull(certificates, "certificates")));
            return this;
        }

        /**
         * Trusts the JDK's authorities beside your own. A server that checks its clients then takes certificates from
         * all the public authorities too.
         *
         * @return this builder
         */
        public Builder trustDefaults() {
            trustsDefaults = true;
            return this;
        }

        /**
         * Reads the files.
         *
         * @return their context, and the means to read them again
         * @throws IOException if a file is missing or bad, or a key is not that of its certificate
         */
        public PemFiles load() throws IOException {
            return new PemFiles(new PemContext(certificates, passphrases, authorities, trustsDefaults));
        }
    }
}
