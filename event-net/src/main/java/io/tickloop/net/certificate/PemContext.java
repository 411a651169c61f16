package io.tickloop.net.certificate;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyManagementException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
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
import org.jspecify.annotations.Nullable;

/**
 * A TLS context that passes each call on to one made from PEM files. A reload replaces that one whole, so a handshake
 * never mixes old and new files, and sessions from before are not resumed. It is thread-safe.
 */
public final class PemContext extends SSLContextSpi {
    /** The source of a certificate with its issuers, and that of its key. They may be the same. */
    public record Pair(PemSource chain, PemSource key) {}

    private final List<Pair> certificates;
    private final List<char[]> passphrases;
    private final List<PemSource> authorities;
    private final boolean trustsDefaults;
    private final SSLSocketFactory sockets = new CurrentSocketFactory(this::current);
    private final SSLServerSocketFactory serverSockets = new CurrentServerSocket.Factory(this::current);
    private volatile SSLContext current;

    /** Without any authorities, the JDK's are trusted in any case. */
    public PemContext(
            List<Pair> certificates, List<char[]> passphrases, List<PemSource> authorities, boolean trustsDefaults)
            throws IOException {
        this.certificates = List.copyOf(certificates);
        this.passphrases = List.copyOf(passphrases);
        this.authorities = List.copyOf(authorities);
        this.trustsDefaults = trustsDefaults;
        this.current = load();
    }

    private SSLContext current() {
        return current;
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
            identities.add(new Identity(files.chain(), files.key(), passphrases));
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
        List<X509Certificate> trusted = new ArrayList<>(trustsDefaults ? Authorities.ofTheJdk() : List.of());
        for (PemSource source : authorities) {
            trusted.addAll(new PemBlocks(source).certificates());
        }
        return new TrustManager[] {new Authorities(trusted, InstantSource.system())};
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
        return sockets;
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return serverSockets;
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
