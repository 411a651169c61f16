package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 server with keep-alive and pipelining. It says hello to every GET, or serves the files of a folder. */
final class HelloServer implements ConnectionHandler {
    private static final ConnectionOptions OPTIONS = ConnectionOptions.defaults()
            .readTimeout(Duration.ofSeconds(30))
            .closeTimeout(Duration.ofSeconds(1))
            .maxConnections(10_000);
    private static final String NOT_FOUND = "404 Not Found";
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    /** A queued file holds a descriptor, so small ones are copied, or one client could have hundreds open. */
    private static final int LARGEST_COPIED_FILE = 16 * 1024;

    private final @Nullable HelloFiles files;
    private HelloRequest request = new HelloRequest();

    private HelloServer(@Nullable HelloFiles files) {
        this.files = files;
    }

    public static void main(String[] arguments) throws IOException {
        var settings = new Settings(arguments, "host", "port", "folder");
        try (EventBase base = EventBase.create()) {
            Listener listener = open(base, settings.listeningAddress(), settings.file("folder"));
            Servers.run(base, listener, "Serving until Ctrl-C. Try: curl http://" + Servers.hostAndPort(listener));
        }
    }

    static Listener open(EventBase base, SocketAddress address, @Nullable Path folder) throws IOException {
        HelloFiles files = folder == null ? null : new HelloFiles(folder);
        return Listener.open(base, address, OPTIONS, () -> new HelloServer(files));
    }

    @Override
    public void onData(Connection client) throws IOException {
        // Requests that are left when the queue is full are offered again once it has drained.
        while (client.isWritable() && request.readFrom(client.input())) {
            answer(client);
            if (request.isLast()) {
                client.close();
            }
            request = new HelloRequest();
        }
    }

    private void answer(Connection client) throws IOException {
        Path file = files == null ? null : files.find(request.target());
        if (!request.status().equals(HelloRequest.OK)) {
            sendText(client, request.status(), request.status());
        } else if (file != null) {
            sendFile(client, file);
        } else if (files == null || request.target().equals("/")) {
            sendText(client, HelloRequest.OK, "Hello, world!");
        } else {
            sendText(client, NOT_FOUND, NOT_FOUND);
        }
    }

    private void sendText(Connection client, String status, String line) {
        send(client, status, "text/plain", (line + "\n").getBytes(ISO_8859_1));
    }

    private void sendFile(Connection client, Path file) throws IOException {
        String type =
                requireNonNullElse(URLConnection.guessContentTypeFromName(file.toString()), "application/octet-stream");
        long size = Files.size(file);
        if (size <= LARGEST_COPIED_FILE) {
            send(client, HelloRequest.OK, type, Files.readAllBytes(file));
            return;
        }
        sendHead(client, HelloRequest.OK, type, size);
        if (request.wantsBody()) {
            client.writeFile(FileChannel.open(file), 0, size);
        }
    }

    private void send(Connection client, String status, String type, byte[] body) {
        sendHead(client, status, type, body.length);
        if (request.wantsBody()) {
            client.write(body);
        }
    }

    private void sendHead(Connection client, String status, String type, long length) {
        String head = "HTTP/1.1 " + status + "\r\n"
                + "Date: " + DATE.format(Instant.now()) + "\r\n"
                + "Allow: GET, HEAD\r\n"
                + "Content-Type: " + type + "\r\n"
                + "Content-Length: " + length + "\r\n"
                + (request.isLast() ? "Connection: close\r\n" : "")
                + "\r\n";
        client.write(head.getBytes(ISO_8859_1));
    }
}
