package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.net.certificate.PemContext;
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
 * <p>A key may be RSA, EC or Ed25519, in the form PKCS #8, PKCS #1 or SEC 1, and must not be encrypted. Text between the
 * blocks of a file is ignored. A bad file gives an {@link IOException} that names it and the cause, and never shows a key.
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
     * Reads all the files again, for the handshakes that begin from now on. Open connections go on as they are. It blocks
     * while it reads.
     *
     * @throws IOException if a file is bad, in which case all the old ones stay in use
     */
    public void reload() throws IOException {
        files.reload();
    }

    /** The files to read. It is not thread-safe. */
    public static final class Builder {
        private final List<PemContext.Pair> certificates = new ArrayList<>();
        private final List<Path> authorities = new ArrayList<>();

        private Builder() {}

        /**
         * Adds a certificate to show. A server picks the one for the name that its client asks for (SNI), or else one with
         * a wildcard for that name, or else the first. A client prefers one from an issuer that the server names.
         *
         * @param chain the certificate, followed by those of its issuers
         * @param key its private key; this may be the same file
         * @return this builder
         */
        public Builder certificate(Path chain, Path key) {
            certificates.add(new PemContext.Pair(requireNonNull(chain, "chain"), requireNonNull(key, "key")));
            return this;
        }

        /**
         * Adds authorities to trust. With any, the JDK's own are not trusted.
         *
         * @param certificates a file of one or more certificates
         * @return this builder
         */
        public Builder trust(Path certificates) {
            authorities.add(requireNonNull(certificates, "certificates"));
            return this;
        }

        /**
         * Reads the files.
         *
         * @return their context, and the means to read them again
         * @throws IOException if a file is missing or bad, or a key is not that of its certificate
         */
        public PemFiles load() throws IOException {
            return new PemFiles(new PemContext(certificates, authorities));
        }
    }
}
