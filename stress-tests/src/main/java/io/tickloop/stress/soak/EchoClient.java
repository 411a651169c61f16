package io.tickloop.stress.soak;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** One blocking connection to the {@link EchoServer}, which checks what comes back. */
final class EchoClient implements AutoCloseable {
    private static final int LONGEST_MESSAGE = 512;

    private final Socket socket = new Socket();

    EchoClient(SocketAddress server) throws IOException {
        int patience = Math.toIntExact(Audit.PATIENCE.toMillis());
        socket.setSoTimeout(patience);
        socket.connect(server, patience);
    }

    void exchange(RandomGenerator random) throws IOException {
        byte[] message = new byte[random.nextInt(1, LONGEST_MESSAGE)];
        for (int i = 0; i < message.length; i++) {
            message[i] = (byte) random.nextInt('a', 'z' + 1);
        }
        socket.getOutputStream().write(message);
        if (!Arrays.equals(message, socket.getInputStream().readNBytes(message.length))) {
            throw new AssertionError("The echo differs from the message");
        }
    }

    /** Picks how the connection ends: in order, with a reset, or by an exception in the server's callback. */
    void prepareEnd(RandomGenerator random) throws IOException {
        switch (random.nextInt(3)) {
            case 0 -> socket.shutdownOutput();
            case 1 -> socket.setSoLinger(true, 0);
            default -> makeServerThrow();
        }
    }

    private void makeServerThrow() throws IOException {
        socket.getOutputStream().write(EchoServer.PLEASE_THROW);
        if (socket.getInputStream().read() >= 0) {
            throw new AssertionError("The server answered where it should have hung up");
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
