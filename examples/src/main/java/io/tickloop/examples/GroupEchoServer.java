package io.tickloop.examples;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** An echo server for several cores: one loop accepts, and hands each connection to the next loop of a group. */
final class GroupEchoServer {
    private GroupEchoServer() {}

    public static void main(String[] arguments) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        try (EventBaseGroup workers = EventBase.builder().name("worker").buildGroup(cores);
                EventBase acceptor = EventBase.create();
                var listener =
                        new Listener(acceptor, Listener.port(arguments), client -> handOver(client, workers.next()))) {
            System.out.println("Echoing on " + cores + " loops until Ctrl-C. Try: " + listener.hint());
            acceptor.run();
        }
    }

    static void handOver(SocketChannel client, EventBase worker) {
        System.out.println("A client goes to " + worker);
        EchoConnection.serve(worker, client, worker.commonTimeout(Duration.ofSeconds(30)), () -> {});
    }
}
