package io.tickloop.net.transport;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.socket.Lookup;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Makes TLS engines, with safe defaults under the user's changes. */
public final class Engines {
    private Engines() {}

    /** Throws what is wrong with the settings. */
    public static void tryOut(TlsSettings settings) {
        forServer(settings);
    }

    static Engine forServer(TlsSettings settings) {
        SSLEngine engine = settings.context().createSSLEngine();
        engine.setUseClientMode(false);
        SSLParameters parameters = engine.getSSLParameters();
        settings.parameters().accept(parameters);
        apply(parameters, engine);
        return new Engine(engine, null);
    }

    /** The peer is the address as the user gave it, which still has its name. */
    static Engine forClient(TlsSettings settings, @Nullable SocketAddress peer) throws SSLException {
        String name = settings.peerName();
        int port = -1;
        if (peer instanceof InetSocketAddress inet) {
            name = name == null ? inet.getHostString() : name;
            port = inet.getPort();
        }
        if (name != null && name.endsWith(".")) {
            name = name.substring(0, name.length() - 1);
        }
        SSLEngine engine = name == null
                ? settings.context().createSSLEngine()
                : settings.context().createSSLEngine(name, port);
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        if (name != null) {
            // The JDK by itself leaves out a name without a dot.
            parameters.setServerNames(serverNames(name));
        }
        settings.parameters().accept(parameters);
        String check = parameters.getEndpointIdentificationAlgorithm();
        boolean checksName = check != null && !check.isEmpty();
        if (name == null && checksName) {
            throw new SSLException("There is no host name to check the certificate of " + peer
                    + " against: give one with tlsPeerName()");
        }
        apply(parameters, engine);
        // Only the JDK promises the check. Conscrypt, for one, skips it if the trust manager is a plain one.
        boolean ofTheJdk = settings.context().getProvider().getName().equals("SunJSSE");
        return new Engine(engine, checksName && !ofTheJdk ? name : null);
    }

    /** An engine wants room for a packet of the maximum size in each wrap, although no record is ever that large. */
    private static void apply(SSLParameters parameters, SSLEngine engine) {
        parameters.setMaximumPacketSize(Math.min(parameters.getMaximumPacketSize(), Buffers.RECORD_ROOM));
        engine.setSSLParameters(parameters);
    }

    /** SNI carries host names only. The certificate is checked against any other name all the same. */
    private static List<SNIServerName> serverNames(String name) {
        try {
            return Lookup.isLiteral(name) ? List.of() : List.of(new SNIHostName(name));
        } catch (IllegalArgumentException notAHostName) {
            return List.of();
        }
    }
}
