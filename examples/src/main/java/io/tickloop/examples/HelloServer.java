package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** An HTTP/1.1 server that says hello to every GET, with keep-alive and pipelining. */
final class HelloServer implements ConnectionHandler {
    private static final ConnectionOptions OPTIONS = ConnectionOptions.defaults()
            .readTimeout(Duration.ofSeconds(30))
            .closeTimeout(Duration.ofSeconds(1))
            .maxConnections(10_000);
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private HelloRequest request = new HelloRequest();

    public static void main(String[] arguments) throws IOException {
        SocketAddress address = new Settings(arguments, "host", "port").listeningAddress();
        try (EventBase base = EventBase.create()) {
            Listener listener = open(base, address);
            Servers.run(base, listener, "Serving until Ctrl-C. Try: curl http://" + Servers.hostAndPort(listener));
        }
    }

    static Listener open(EventBase base, SocketAddress address) throws IOException {
        return Listener.open(base, address, OPTIONS, HelloServer::new);
    }

    @Override
    public void onData(Connection client) {
        // Requests that are left when the queue is full are offered again once it has drained.
        while (client.isWritable() && request.readFrom(client.input())) {
            client.write(response().getBytes(ISO_8859_1));
            if (request.isLast()) {
                client.close();
            }
            request = new HelloRequest();
        }
    }

    private String response() {
        String body = request.status().equals(HelloRequest.OK) ? "Hello, world!\n" : request.status() + "\n";
        return "HTTP/1.1 " + request.status() + "\r\n"
                + "Date: " + DATE.format(Instant.now()) + "\r\n"
                + "Allow: GET, HEAD\r\n"
                + "Content-Type: text/plain\r\n"
                + "Content-Length: " + body.length() + "\r\n"
                + (request.isLast() ? "Connection: close\r\n" : "")
                + "\r\n"
                + (request.wantsBody() ? body : "");
    }
}
