package io.tickloop.examples;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.Listener;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** How the servers start and stop. */
final class Servers {
    private static final Duration GRACE = Duration.ofSeconds(5);

    private Servers() {}

    /** Serves until TERM or Ctrl-C, and then sends what is queued and closes each connection. */
    static void run(EventBase base, Listener listener, String greeting) {
        run(base, listener, greeting, () -> listener.connections().forEach(Connection::close));
    }

    /** Serves until TERM or Ctrl-C. Then it stops accepting, runs the farewell, and gives connections time to end. */
    @SuppressWarnings("FutureReturnValueIgnored") // Neither the stop nor the exit can fail.
    static void run(EventBase base, Listener listener, String greeting, Runnable farewell) {
        for (String name : List.of("TERM", "INT")) {
            base.newSignal(name, (signal, ready) -> {
                        listener.stop(GRACE).thenRun(base::exit);
                        farewell.run();
                    })
                    .add();
        }
        System.out.println(greeting);
        base.run();
        System.out.println("Stopped.");
    }

    static String host(Listener listener) {
        return ((InetSocketAddress) listener.address()).getAddress().getHostAddress();
    }

    static int port(Listener listener) {
        return ((InetSocketAddress) listener.address()).getPort();
    }

    /** The address as a URL has it. */
    static String hostAndPort(Listener listener) {
        String host = host(listener);
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port(listener);
    }

    /** How to reach it from a shell. */
    static String netcat(Listener listener) {
        return "nc " + host(listener) + " " + port(listener);
    }
}
