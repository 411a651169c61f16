package io.tickloop.examples;

import static java.util.Objects.requireNonNullElse;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import io.tickloop.net.PemFiles;
import io.tickloop.net.RateLimit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A TCP proxy. All its clients share one rate limit in each direction. With a certificate, they speak TLS to it. */
final class ProxyServer implements ConnectionHandler {
    private static final ConnectionOptions OPTIONS =
            ConnectionOptions.defaults().readTimeout(Duration.ofMinutes(10)).maxConnections(1000);

    private final EventBase base;
    private final SocketAddress target;
    private final RateLimit upload;
    private final RateLimit download;
    private final Consumer<String> log;

    ProxyServer(EventBase base, SocketAddress target, long bytesPerSecond, Consumer<String> log) {
        this.base = base;
        this.target = target;
        this.log = log;
        long burst = Math.max(1, bytesPerSecond / 10);
        upload = RateLimit.shared(base, bytesPerSecond, burst);
        download = RateLimit.shared(base, bytesPerSecond, burst);
    }

    public static void main(String[] arguments) throws IOException {
        var settings = new Settings(arguments, "host", "port", "to", "rate", "certificate", "key");
        InetSocketAddress target = settings.remoteAddress("to");
        long rate = settings.number("rate", 1_000_000, 1, 1_000_000_000_000L);
        PemFiles tls = certificate(settings);
        try (EventBase base = EventBase.create()) {
            Listener listener =
                    new ProxyServer(base, target, rate, System.err::println).open(settings.listeningAddress(), tls);
            if (tls != null) {
                base.newSignal("HUP", (signal, ready) -> reload(tls)).add();
            }
            String greeting = "Forwarding to %s:%d at %,d bytes a second until Ctrl-C. Connect %sto %s"
                    .formatted(
                            target.getHostString(),
                            target.getPort(),
                            rate,
                            tls == null ? "" : "with TLS ",
                            Servers.hostAndPort(listener));
            // No farewell: a close would make a transfer that is cut short look complete.
            Servers.run(base, listener, greeting, () -> {});
        }
    }

    private static @Nullable PemFiles certificate(Settings settings) throws IOException {
        Path chain = settings.file("certificate");
        Path key = settings.file("key");
        if (chain == null && key != null) {
            throw new IllegalArgumentException("The setting key needs certificate=FILE beside it");
        }
        return chain == null
                ? null
                : PemFiles.builder()
                        .certificate(chain, requireNonNullElse(key, chain))
                        .load();
    }

    /** On another thread, since reading files and trying keys would hold the loop up. */
    private static void reload(PemFiles tls) {
        ForkJoinPool.commonPool().execute(() -> {
            try {
                tls.reload();
                System.out.println("Reloaded the certificate.");
            } catch (IOException bad) {
                System.err.println(Text.printable("Keeping the old certificate: " + bad.getMessage()));
            }
        });
    }

    Listener open(SocketAddress address, @Nullable PemFiles tls) throws IOException {
        ConnectionOptions options = OPTIONS.readRate(upload);
        return Listener.open(base, address, tls == null ? options : options.tls(tls.context()), () -> this);
    }

    @Override
    public void onOpen(Connection client) {
        Connection server = Connection.connect(base, target, OPTIONS.readRate(download), new ConnectionHandler() {
            @Override
            public void onData(Connection piped) {}

            @Override
            public void onClose(Connection piped, @Nullable Throwable cause) {
                // The client's onClose tells of it, since a failure aborts the other end of a pipe.
            }
        });
        client.pipeTo(server);
        server.pipeTo(client);
    }

    @Override
    public void onData(Connection piped) {}

    @Override
    public void onClose(Connection client, @Nullable Throwable cause) {
        if (cause != null) {
            Throwable first = cause.getCause() == null ? cause : cause.getCause();
            log.accept(Text.printable("Dropped " + client.remoteAddress() + ": " + first.getMessage()));
        }
    }
}
