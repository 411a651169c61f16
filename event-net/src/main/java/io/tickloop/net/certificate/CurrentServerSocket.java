package io.tickloop.net.certificate;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Puts TLS on each client from the context that is current when that comes, so that it follows a reload. */
final class CurrentServerSocket extends SSLServerSocket {
    private final Supplier<SSLContext> current;

    /** It never shakes hands, and only checks and keeps the settings. */
    private final SSLEngine settings;

    static final class Factory extends SSLServerSocketFactory {
        private final Supplier<SSLContext> current;

        Factory(Supplier<SSLContext> current) {
            this.current = current;
        }

        @Override
        public String[] getDefaultCipherSuites() {
            return current.get().getServerSocketFactory().getDefaultCipherSuites();
        }

        @Override
        public String[] getSupportedCipherSuites() {
            return current.get().getServerSocketFactory().getSupportedCipherSuites();
        }

        @Override
        public ServerSocket createServerSocket() throws IOException {
            return new CurrentServerSocket(current);
        }

        @Override
        public ServerSocket createServerSocket(int port) throws IOException {
            return createServerSocket(port, 0);
        }

        @Override
        public ServerSocket createServerSocket(int port, int backlog) throws IOException {
            return createServerSocket(port, backlog, null);
        }

        @Override
        public ServerSocket createServerSocket(int port, int backlog, @Nullable InetAddress address)
                throws IOException {
            var local = new InetSocketAddress(address, port);
            ServerSocket socket = createServerSocket();
            try {
                socket.bind(local, backlog);
                return socket;
            } catch (IOException failure) {
                socket.close();
                throw failure;
            }
        }
    }

    private CurrentServerSocket(Supplier<SSLContext> current) throws IOException {
        this.current = current;
        this.settings = current.get().createSSLEngine();
        settings.setUseClientMode(false);
    }

    @Override
    public Socket accept() throws IOException {
        Socket plain = super.accept();
        try {
            var socket = (SSLSocket) current.get().getSocketFactory().createSocket(plain, null, true);
            socket.setUseClientMode(getUseClientMode());
            socket.setSSLParameters(getSSLParameters());
            socket.setEnableSessionCreation(getEnableSessionCreation());
            return socket;
        } catch (IOException | RuntimeException failure) {
            plain.close();
            throw failure;
        }
    }

    @Override
    public SSLParameters getSSLParameters() {
        return settings.getSSLParameters();
    }

    @Override
    public void setSSLParameters(SSLParameters parameters) {
        settings.setSSLParameters(parameters);
    }

    @Override
    public String[] getEnabledCipherSuites() {
        return settings.getEnabledCipherSuites();
    }

    @Override
    public void setEnabledCipherSuites(String[] suites) {
        settings.setEnabledCipherSuites(suites);
    }

    @Override
    public String[] getEnabledProtocols() {
        return settings.getEnabledProtocols();
    }

    @Override
    public void setEnabledProtocols(String[] protocols) {
        settings.setEnabledProtocols(protocols);
    }

    @Override
    public boolean getNeedClientAuth() {
        return settings.getNeedClientAuth();
    }

    @Override
    public void setNeedClientAuth(boolean need) {
        settings.setNeedClientAuth(need);
    }

    @Override
    public boolean getWantClientAuth() {
        return settings.getWantClientAuth();
    }

    @Override
    public void setWantClientAuth(boolean want) {
        settings.setWantClientAuth(want);
    }

    @Override
    public boolean getUseClientMode() {
        return settings.getUseClientMode();
    }

    @Override
    public void setUseClientMode(boolean asClient) {
        settings.setUseClientMode(asClient);
    }

    @Override
    public boolean getEnableSessionCreation() {
        return settings.getEnableSessionCreation();
    }

    @Override
    public void setEnableSessionCreation(boolean enabled) {
        settings.setEnableSessionCreation(enabled);
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return settings.getSupportedCipherSuites();
    }

    @Override
    public String[] getSupportedProtocols() {
        return settings.getSupportedProtocols();
    }
}
