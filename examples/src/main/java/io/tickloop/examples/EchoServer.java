package io.tickloop.examples;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An echo server that hangs up on idle clients. It stops reading from one that is not taking its echo. */
final class EchoServer {
    static final Duration IDLE = Duration.ofSeconds(30);

    private EchoServer() {}

    public static void main(String[] arguments) throws IOException {
        SocketAddress address = new Settings(arguments, "host", "port").listeningAddress();
        Runnable onIdle = () -> System.out.println("Hung up on a client that was idle for 30 s.");
        try (EventBase base = EventBase.create()) {
            Listener listener = open(base, address, IDLE, onIdle);
            String greeting = "Echoing on " + base.backendName() + " until Ctrl-C. Try: " + Servers.netcat(listener);
            Servers.run(base, listener, greeting);
        }
    }

    static Listener open(EventBase base, SocketAddress address, Duration idle, Runnable onIdle) throws IOException {
        ConnectionOptions options =
                ConnectionOptions.defaults().readTimeout(idle).writeTimeout(idle);
        return Listener.open(base, address, options, () -> new ConnectionHandler() {
            @Override
            public void onData(Connection client) {
                client.write(client.input());
            }

            @Override
            public void onClose(Connection client, @Nullable Throwable cause) {
                if (cause instanceof SocketTimeoutException) {
                    onIdle.run();
                }
            }
        });
    }
}
