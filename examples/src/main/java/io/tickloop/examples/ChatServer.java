package io.tickloop.examples;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A chat room on loopback. Its argument is the port. The server's own lines begin with a star, and a guest's with the
 * name that the server gave.
 */
final class ChatServer implements ChatConnection.Room, AutoCloseable {
    static final Duration HEARTBEAT = Duration.ofSeconds(30);
    static final Duration SILENCE = Duration.ofMinutes(2);

    /** What could start a line, steer a terminal or reorder text. Emoji and some scripts need the two joiners. */
    private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\u200C\\u200D]]");

    private final Map<ChatConnection, String> guests = new LinkedHashMap<>();
    private final EventBase base;
    private final CommonTimeout silence;
    private final Event heartbeat;
    private long arrivals;

    ChatServer(EventBase base) {
        this.base = base;
        silence = base.commonTimeout(SILENCE);
        heartbeat = base.newTimer((event, ready) -> announce("heartbeat"));
        heartbeat.persistent().add(HEARTBEAT);
    }

    public static void main(String[] arguments) throws IOException {
        try (EventBase base = EventBase.create();
                var server = new ChatServer(base);
                var listener = new Listener(base, Listener.port(arguments), server::join)) {
            for (String signal : List.of("TERM", "INT")) {
                base.newSignal(signal, (event, ready) -> base.exit()).add();
            }
            System.out.println("Chatting until Ctrl-C. Try: " + listener.hint());
            base.run();
        }
        System.out.println("Stopped.");
    }

    void join(SocketChannel channel) {
        String name = "guest-" + ++arrivals;
        announce(name + " joined");
        var guest = new ChatConnection(base, channel, this);
        guests.put(guest, name);
        guest.start(silence);
        guest.send("* welcome, " + name);
    }

    @Override
    public void heard(ChatConnection speaker, String text) {
        String line = guests.get(speaker) + ": " + NOT_TEXT.matcher(text).replaceAll("\uFFFD");
        for (ChatConnection guest : List.copyOf(guests.keySet())) {
            if (!guest.equals(speaker)) {
                guest.send(line);
            }
        }
    }

    @Override
    public void lost(ChatConnection guest, String reason) {
        String name = guests.remove(guest);
        if (name != null) {
            // Later, because this may be the middle of a broadcast, and all should see one order.
            base.execute(() -> announce(name + " left: " + reason));
        }
    }

    private void announce(String news) {
        List.copyOf(guests.keySet()).forEach(guest -> guest.send("* " + news));
    }

    @Override
    public void close() {
        heartbeat.cancel();
        List<ChatConnection> leaving = List.copyOf(guests.keySet());
        guests.clear();
        leaving.forEach(guest -> guest.hangUp("the server is stopping"));
    }
}
