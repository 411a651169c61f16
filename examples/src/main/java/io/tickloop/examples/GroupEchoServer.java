package io.tickloop.examples;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.SocketAddress;

/** An echo server for several cores: the listener hands each connection to the next loop of a group. */
final class GroupEchoServer {
    private GroupEchoServer() {}

    public static void main(String[] arguments) throws IOException {
        SocketAddress address = new Settings(arguments, "host", "port").listeningAddress();
        int cores = Runtime.getRuntime().availableProcessors();
        try (EventBase signals = EventBase.create();
                EventBaseGroup workers = EventBase.builder().name("worker").buildGroup(cores)) {
            Listener listener = open(workers, address);
            Servers.run(
                    signals, listener, "Echoing on " + cores + " loops until Ctrl-C. Try: " + Servers.netcat(listener));
        }
    }

    static Listener open(EventBaseGroup workers, SocketAddress address) throws IOException {
        ConnectionOptions options =
                ConnectionOptions.defaults().readTimeout(EchoServer.IDLE).writeTimeout(EchoServer.IDLE);
        return Listener.open(workers, address, options, () -> new ConnectionHandler() {
            @Override
            public void onOpen(Connection client) {
                System.out.println("A client goes to " + client.base());
            }

            @Override
            public void onData(Connection client) {
                client.write(client.input());
            }
        });
    }
}
