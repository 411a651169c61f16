package io.tickloop.net.transport;

import io.tickloop.net.certificate.CertificateNames;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * An {@link SSLEngine} that fails only with an {@link SSLException}. Engines let through what
 * a key or trust manager throws, and some throw an unchecked exception for a malformed message.
 */
final class Engine {
    /** For the calls that cannot fail. */
    final SSLEngine ssl;

    /** The name that the peer's certificate must have, if the provider cannot be relied on to check it. */
    private final @Nullable String nameToCheck;

    /** A task of the handshake may set it, which happens-before the loop hears that the task is done. */
    private boolean hasAlert;

    Engine(SSLEngine ssl, @Nullable String nameToCheck) {
        this.ssl = ssl;
        this.nameToCheck = nameToCheck;
    }

    /** Whether the engine has found a fault. After any other failure, what it has to send may be close_notify. */
    boolean hasAlert() {
        return hasAlert;
    }

    void beginHandshake() throws SSLException {
        try {
            ssl.beginHandshake();
        } catch (SSLException | RuntimeException failure) {
            throw failure(failure);
        }
    }

    SSLEngineResult wrap(ByteBuffer source, ByteBuffer records) throws SSLException {
        try {
            return ssl.wrap(source, records);
        } catch (SSLException | RuntimeException failure) {
            throw failure(failure);
        }
    }

    SSLEngineResult unwrap(ByteBuffer records, ByteBuffer destination) throws SSLException {
        // The JDK answers a close_notify in mid-handshake with one of its own, and then fails.
        boolean peersAlert = RecordReader.isAlert(records);
        try {
            return ssl.unwrap(records, destination);
        } catch (SSLException | RuntimeException thrown) {
            SSLException failure = failure(thrown);
            hasAlert = !peersAlert;
            throw failure;
        }
    }

    private SSLException failure(Exception thrown) {
        hasAlert = true;
        return thrown instanceof SSLException own ? own : new SSLException("The TLS engine failed: " + thrown, thrown);
    }

    /** Whether a result of unwrapping is the peer's end. Conscrypt also calls itself closed after our own. */
    boolean isEnd(SSLEngineResult result) {
        return result.getStatus() == SSLEngineResult.Status.CLOSED && ssl.isInboundDone();
    }

    /** Is for the end of the handshake, before any data is sent. */
    void checkPeerName() throws SSLException {
        if (nameToCheck != null
                && !(ssl.getSession().getPeerCertificates()[0] instanceof X509Certificate certificate
                        && CertificateNames.of(certificate).covers(nameToCheck))) {
            throw new SSLHandshakeException("The peer's certificate is not for " + nameToCheck);
        }
    }
}
