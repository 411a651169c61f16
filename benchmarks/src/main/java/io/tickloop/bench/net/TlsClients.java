package io.tickloop.bench.net;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * The clients' side of TLS. They offer one protocol, cipher and key exchange, so that every server does the same work.
 */
final class TlsClients {
    /** Few, so that the cache adds nothing to a measurement of the heap. */
    private static final int CACHED_SESSIONS = 4;

    private static final AtomicLong CERTIFICATES_SEEN = new AtomicLong();
    private static final SSLContext CONTEXT = context();

    private TlsClients() {}

    /** Resumes a recent session with the same server, if there is one. */
    static Socket secure(Socket socket) throws IOException {
        return handshake(CONTEXT, socket);
    }

    static Socket secureWithNewSession(Socket socket) throws IOException {
        return handshake(context(), socket);
    }

    private static Socket handshake(SSLContext context, Socket socket) throws IOException {
        var secured =
                (SSLSocket) context.getSocketFactory().createSocket(socket, Credentials.HOST, socket.getPort(), true);
        var parameters = new SSLParameters(new String[] {"TLS_AES_128_GCM_SHA256"}, new String[] {"TLSv1.3"});
        parameters.setNamedGroups(new String[] {"x25519", "secp256r1"});
        secured.setSSLParameters(parameters);
        secured.startHandshake();
        return secured;
    }

    /** A server shows its certificate only in a full handshake. */
    static long fullHandshakes() {
        return CERTIFICATES_SEEN.get();
    }

    private static SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new PinnedCertificate()}, null);
            context.getClientSessionContext().setSessionCacheSize(CACHED_SESSIONS);
            return context;
        } catch (GeneralSecurityException failure) {
            throw new IllegalStateException("Cannot set up a TLS client", failure);
        }
    }

    private static final class PinnedCertificate implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            if (!chain[0].equals(Credentials.certificate())) {
                throw new CertificateException("The server has another certificate than this process made");
            }
            CERTIFICATES_SEEN.incrementAndGet();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("This is for clients only");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[] {Credentials.certificate()};
        }
    }
}
