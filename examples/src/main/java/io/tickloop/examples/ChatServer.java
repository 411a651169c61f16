package io.tickloop.examples;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import io.tickloop.net.RateLimit;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A chat room. The server's own lines begin with a star, and a guest's with the name that the server gave. */
final class ChatServer implements ConnectionHandler, AutoCloseable {
    static final Duration HEARTBEAT = Duration.ofSeconds(30);
    static final Duration SILENCE = Duration.ofMinutes(2);

    /** The small burst keeps one read from filling the others' queues before any of it could be sent. */
    private static final ConnectionOptions OPTIONS = ConnectionOptions.defaults()
            .readRate(RateLimit.perConnection(2_000_000, 4096))
            .writeMarks(64 * 1024, 128 * 1024)
            .closeTimeout(Duration.ofSeconds(1));

    private final Map<Connection, ChatGuest> guests = new LinkedHashMap<>();
    private final EventBase base;
    private final Event heartbeat;
    private long arrivals;

    ChatServer(EventBase base) {
        this.base = base;
        heartbeat = base.newTimer((event, ready) -> announce("heartbeat"));
        heartbeat.persistent().add(HEARTBEAT);
    }

    public static void main(String[] arguments) throws IOException {
        SocketAddress address = new Settings(arguments, "host", "port").listeningAddress();
        try (EventBase base = EventBase.create();
                var server = new ChatServer(base)) {
            Listener listener = server.open(address);
            Servers.run(base, listener, "Chatting until Ctrl-C. Try: " + Servers.netcat(listener), server::close);
        }
    }

    Listener open(SocketAddress address) throws IOException {
        return Listener.open(base, address, OPTIONS, () -> this);
    }

    @Override
    public void onOpen(Connection connection) {
        var guest = new ChatGuest("guest-" + ++arrivals, connection, this);
        announce(guest.name + " joined");
        guests.put(connection, guest);
        guest.send(ChatGuest.encode("* welcome, " + guest.name));
    }

    @Override
    public void onData(Connection connection) {
        ifPresent(connection, ChatGuest::read);
    }

    @Override
    public void onEnd(Connection connection) {
        ifPresent(connection, guest -> guest.hangUp("hung up"));
    }

    @Override
    public void onClose(Connection connection, @Nullable Throwable cause) {
        ifPresent(connection, guest -> guest.hangUp("connection lost"));
    }

    private void ifPresent(Connection connection, Consumer<ChatGuest> action) {
        ChatGuest guest = guests.get(connection);
        if (guest != null) {
            action.accept(guest);
        }
    }

    void heard(ChatGuest speaker, String text) {
        ByteBuffer line = ChatGuest.encode(speaker.name + ": " + Text.printable(text));
        for (ChatGuest guest : List.copyOf(guests.values())) {
            if (!guest.equals(speaker)) {
                guest.send(line);
            }
        }
    }

    void lost(Connection connection, String reason) {
        ChatGuest guest = guests.remove(connection);
        if (guest != null && !base.isClosed()) {
            // Later, because this may be the middle of a broadcast, and all should see one order.
            base.execute(() -> announce(guest.name + " left: " + reason));
        }
    }

    private void announce(String news) {
        ByteBuffer line = ChatGuest.encode("* " + news);
        List.copyOf(guests.values()).forEach(guest -> guest.send(line));
    }

    @Override
    public void close() {
        heartbeat.cancel();
        List<ChatGuest> leaving = List.copyOf(guests.values());
        guests.clear();
        leaving.forEach(guest -> guest.hangUp("the server is stopping"));
    }
}
