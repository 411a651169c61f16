package io.tickloop.net.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The server that {@link Clients} checks, from another network namespace. Its argument is its address. */
final class Server {
    static final int PORT = 7000;

    /** Here a blocking socket of the JDK answers {@code ping} and {@code small} in the same way. */
    static final int BLOCKING_PORT = 7001;

    static final int SMALL = 8_000;
    static final int LARGE = 900_000;
    static final Duration WRITE_TIMEOUT = Duration.ofSeconds(6);

    private final CompletableFuture<Connection> doomed = new CompletableFuture<>();
    private final CompletableFuture<Throwable> causeOfDoomed = new CompletableFuture<>();

    private Server() {}

    public static void main(String[] arguments) throws IOException {
        var server = new Server();
        var door = new ServerSocket();
        door.bind(new InetSocketAddress(arguments[0], BLOCKING_PORT));
        new Thread(() -> serveBlocking(door)).start();

        ConnectionOptions options = ConnectionOptions.defaults()
                .readTimeout(Duration.ofSeconds(6))
                .writeTimeout(WRITE_TIMEOUT)
                .closeTimeout(Duration.ofSeconds(3))
                .socketOption(StandardSocketOptions.SO_SNDBUF, LARGE);
        try (EventBase base = EventBase.create()) {
            Listener.open(base, new InetSocketAddress(arguments[0], PORT), options, () -> server.new Handler());
            System.out.println("Listening");
            base.run();
        }
    }

    private final class Handler implements ConnectionHandler {
        @Override
        public void onData(Connection connection) {
            for (String line; (line = connection.input().readLine(UTF_8)) != null; ) {
                switch (line) {
                    case "ping" -> connection.write(new byte[1]);
                    case "large" -> connection.write(new byte[LARGE]);
                    case "small", "large and close" -> {
                        connection.write(new byte[line.equals("small") ? SMALL : LARGE]);
                        connection.close();
                    }
                    case "I will vanish" -> {
                        connection.readTimeout(ConnectionOptions.NO_TIMEOUT);
                        doomed.complete(connection);
                        connection.write(new byte[1]);
                    }
                    case "write to the one that has vanished" -> {
                        doomed.join().write(new byte[3]);
                        connection.writeLater(causeOfDoomed.thenApply(
                                cause -> String.valueOf(cause).getBytes(UTF_8)));
                        connection.close();
                    }
                    default -> throw new IllegalArgumentException(line);
                }
            }
        }

        @Override
        public void onClose(Connection connection, Throwable cause) {
            if (connection.equals(doomed.getNow(null))) {
                causeOfDoomed.complete(cause);
            } else if (cause != null) {
                System.out.println(cause);
            }
        }
    }

    private static void serveBlocking(ServerSocket door) {
        while (true) {
            try (Socket client = door.accept()) {
                client.setTcpNoDelay(true);
                client.getInputStream().readNBytes("ping\n".length());
                client.getOutputStream().write(0);
                client.getInputStream().readNBytes("small\n".length());
                client.getOutputStream().write(new byte[SMALL]);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
