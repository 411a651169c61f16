package io.tickloop.examples;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;

/** Accepts connections on loopback. */
final class Listener implements AutoCloseable {
    private static final int BACKLOG = 1024;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    private final ServerSocketChannel channel;
    private final Consumer<SocketChannel> handler;

    /** Listens on the port, or on any free one for zero. The handler gets non-blocking channels, on the base's loop. */
    Listener(EventBase base, int port, Consumer<SocketChannel> handler) throws IOException {
        this.handler = handler;
        channel = ServerSocketChannel.open();
        try {
            channel.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), BACKLOG);
        } catch (IOException e) {
            channel.close();
            throw new IOException("Cannot listen on port " + port + ": " + e.getMessage(), e);
        }
        channel.configureBlocking(false);
        base.newIo(channel, Interest.READ, this::accept)
                .named("listener")
                .persistent()
                .add();
    }

    /** The port that the arguments give, or else any free one. */
    static int port(String[] arguments) {
        String typed = arguments.length == 0 ? "0" : arguments[0].strip();
        if (!typed.matches("\\d{1,5}") || Integer.parseInt(typed) > 65_535) {
            throw new IllegalArgumentException("The port must be a number from 0 to 65535, but is " + typed);
        }
        return Integer.parseInt(typed);
    }

    private void accept(IoEvent event, Ready ready) {
        if (ready.isClosed()) {
            return;
        }
        try {
            for (SocketChannel client = channel.accept(); client != null; client = channel.accept()) {
                client.configureBlocking(false);
                handler.accept(client);
            }
        } catch (IOException e) {
            // Most likely no descriptors are left. The channel stays ready, so trying again at once would spin.
            System.err.println("Cannot accept, pausing: " + e.getMessage());
            event.cancel();
            event.base().schedule(PAUSE_AFTER_FAILURE, event::add);
        }
    }

    InetSocketAddress address() {
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(), channel.socket().getLocalPort());
    }

    /** How to reach it from a shell. */
    String hint() {
        return "nc " + address().getAddress().getHostAddress() + " " + address().getPort();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
