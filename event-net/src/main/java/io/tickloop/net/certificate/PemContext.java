package io.tickloop.net.certificate;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyManagementException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A TLS context that passes each call on to one made from PEM files. A reload replaces that one whole, so a handshake
 * never mixes old and new files, and sessions from before are not resumed. It is thread-safe.
 */
public final class PemContext extends SSLContextSpi {
    /** The file of a certificate with its issuers, and that of its key. They may be the same. */
    public record Pair(Path chain, Path key) {}

    private final List<Pair> certificates;
    private final List<Path> authorities;
    private volatile SSLContext current;

    public PemContext(List<Pair> certificates, List<Path> authorities) throws IOException {
        this.certificates = List.copyOf(certificates);
        this.authorities = List.copyOf(authorities);
        this.current = load();
    }

    public SSLContext asContext() {
        return new SSLContext(this, current.getProvider(), current.getProtocol()) {};
    }

    public synchronized void reload() throws IOException {
        SSLContext next = load();
        copySettings(current.getServerSessionContext(), next.getServerSessionContext());
        copySettings(current.getClientSessionContext(), next.getClientSessionContext());
        current = next;
    }

    private static void copySettings(SSLSessionContext from, SSLSessionContext to) {
        to.setSessionCacheSize(from.getSessionCacheSize());
        to.setSessionTimeout(from.getSessionTimeout());
    }

    private SSLContext load() throws IOException {
        List<Identity> identities = new ArrayList<>();
        for (Pair files : certificates) {
            identities.add(new Identity(files.chain(), files.key()));
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {new Keys(identities)}, authorities.isEmpty() ? null : loadTrust(), null);
            return context;
        } catch (GeneralSecurityException failure) {
            throw new IOException("This JDK cannot make a TLS context: " + failure.getMessage(), failure);
        }
    }

    private TrustManager[] loadTrust() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (Path file : authorities) {
            for (X509Certificate authority : new PemFile(file).certificates()) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }

    @Override
    protected void engineInit(
            KeyManager @Nullable [] keys, TrustManager @Nullable [] trust, @Nullable SecureRandom random)
            throws KeyManagementException {
        throw new KeyManagementException("This context has its keys and trust from PEM files");
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return current.createSSLEngine();
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        return current.createSSLEngine(host, port);
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return current.getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return current.getServerSocketFactory();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return current.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return current.getClientSessionContext();
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
        return current.getDefaultSSLParameters();
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
        return current.getSupportedSSLParameters();
    }
}
