package io.tickloop.examples;

import io.tickloop.CommonTimeout;
import io.tickloop.EventBase;
import java.io.IOException;
import java.time.Duration;

/** An echo server on loopback that hangs up on idle clients. Its argument is the port. */
final class EchoServer {
    private EchoServer() {}

    public static void main(String[] arguments) throws IOException {
        try (EventBase base = EventBase.create()) {
            CommonTimeout idle = base.commonTimeout(Duration.ofSeconds(30));
            Runnable onIdle = () -> System.out.println("Hung up on a client that was idle for 30 s.");
            try (var listener = new Listener(
                    base, Listener.port(arguments), client -> EchoConnection.serve(base, client, idle, onIdle))) {
                System.out.println("Echoing on " + base.backendName() + " until Ctrl-C. Try: " + listener.hint());
                base.run();
            }
        }
    }
}
