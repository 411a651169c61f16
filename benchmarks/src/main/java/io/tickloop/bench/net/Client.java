package io.tickloop.bench.net;

import io.tickloop.bench.measure.Check;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;

/** The far end of one of a server's connections. It blocks, and checks every byte that it receives. */
final class Client implements Closeable {
    static final int PATIENCE_MILLIS = 30_000;

    private final Socket socket;
    private final InputStream input;
    private final OutputStream output;
    private byte[] received = new byte[0];

    Client(Socket socket) throws IOException {
        this.socket = socket;
        input = socket.getInputStream();
        output = socket.getOutputStream();
    }

    static Socket connect(InetSocketAddress server) throws IOException {
        Socket socket = new Socket(java.net.Proxy.NO_PROXY);
        socket.connect(server, PATIENCE_MILLIS);
        return configured(socket);
    }

    static Socket configured(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    void send(byte[] bytes) throws IOException {
        output.write(bytes);
    }

    void expect(byte[] bytes) throws IOException {
        if (received.length != bytes.length) {
            received = new byte[bytes.length];
        }
        Check.equal(bytes.length, input.readNBytes(received, 0, bytes.length), "bytes before the end of the stream");
        Check.that(Arrays.equals(bytes, received), "The server sent the wrong bytes");
    }

    void sendEnd() throws IOException {
        socket.shutdownOutput();
    }

    void expectEnd() throws IOException {
        Check.that(input.read() < 0, "The server sent too much");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
