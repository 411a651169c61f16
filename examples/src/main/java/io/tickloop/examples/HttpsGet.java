package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.PemFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A TLS client that asks an HTTPS server for its first page, and prints the answer. */
final class HttpsGet implements ConnectionHandler {
    private final Consumer<String> out;
    private @Nullable Throwable failure;

    private HttpsGet(Consumer<String> out) {
        this.out = out;
    }

    public static void main(String[] arguments) throws IOException {
        var settings = new Settings(arguments, "to", "trust");
        InetSocketAddress server = settings.remoteAddress("to");
        Path trusted = settings.file("trust");
        PemFiles.Builder files = PemFiles.builder();
        get(server, (trusted == null ? files : files.trust(trusted)).load().context(), System.out::println);
    }

    static void get(InetSocketAddress server, SSLContext context, Consumer<String> out) throws IOException {
        ConnectionOptions options = ConnectionOptions.defaults().tls(context).readTimeout(Duration.ofSeconds(30));
        String host = server.getHostString() + ":" + server.getPort();
        var client = new HttpsGet(out);
        try (EventBase base = EventBase.create()) {
            Connection connection = Connection.connect(base, server, options, client);
            connection.write(UTF_8.encode("GET / HTTP/1.0\r\nHost: " + host + "\r\n\r\n"));
            base.run();
        }
        if (client.failure != null) {
            throw new IOException("The request to " + host + " failed: " + client.failure.getMessage(), client.failure);
        }
    }

    @Override
    public void onOpen(Connection server) {
        out.accept("Connected with " + requireNonNull(server.tlsSession()).getProtocol());
    }

    @Override
    public void onData(Connection server) {
        for (String line; (line = server.input().readLine(UTF_8)) != null; ) {
            out.accept(Text.printable(line));
        }
    }

    @Override
    public void onEnd(Connection server) {
        byte[] unfinishedLine = server.input().readBytes(server.input().available());
        if (unfinishedLine.length > 0) {
            out.accept(Text.printable(new String(unfinishedLine, UTF_8)));
        }
        server.close();
    }

    @Override
    public void onClose(Connection server, @Nullable Throwable cause) {
        failure = cause;
    }
}
