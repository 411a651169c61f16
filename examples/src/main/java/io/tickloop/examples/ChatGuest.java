package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.Event;
import io.tickloop.net.Connection;
import io.tickloop.net.Input;
import java.nio.ByteBuffer;

/** Lines to and from one client of the {@link ChatServer}. */
final class ChatGuest {
    static final int LONGEST_LINE_BYTES = 1024;
    private static final byte[] LINE_FEED = {'\n'};

    final String name;
    private final Connection connection;
    private final ChatServer room;

    /** A timer, since a read timeout would reset the connection with no goodbye. */
    private final Event silence;

    ChatGuest(String name, Connection connection, ChatServer room) {
        this.name = name;
        this.connection = connection;
        this.room = room;
        silence = connection.base().newTimer((timer, ready) -> hangUp("silent for too long"));
        silence.add(ChatServer.SILENCE);
    }

    void read() {
        silence.add(ChatServer.SILENCE);
        Input input = connection.input();
        while (true) {
            int end = input.indexOf(LINE_FEED);
            if ((end < 0 ? input.available() : end) > LONGEST_LINE_BYTES) {
                hangUp("line too long");
                return;
            }
            String line = input.readLine(UTF_8);
            if (line == null) {
                return;
            }
            room.heard(this, line.stripTrailing());
        }
    }

    /** Makes the buffer that all who get a line share. */
    static ByteBuffer encode(String line) {
        return ByteBuffer.wrap((line + "\n").getBytes(UTF_8));
    }

    void send(ByteBuffer line) {
        // A write that is dropped means a failure, which onClose is about to tell.
        if (connection.writeShared(line) && !connection.isWritable()) {
            hangUp("reading too slowly");
        }
    }

    void hangUp(String reason) {
        silence.cancel();
        connection.write(encode("* goodbye: " + reason));
        connection.close();
        room.lost(connection, reason);
    }
}
