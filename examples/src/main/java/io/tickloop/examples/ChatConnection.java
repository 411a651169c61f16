package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.CommonTimeout;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Lines to and from one client, in bounded memory. Writing has its own event, so that it cannot end a silence. */
final class ChatConnection {
    interface Room {
        void heard(ChatConnection speaker, String text);

        void lost(ChatConnection guest, String reason);
    }

    static final int LONGEST_LINE_BYTES = 1024;
    private static final int UNSENT_BYTES = 64 * 1024;

    private final ByteBuffer received = ByteBuffer.allocate(4096);
    private final ByteBuffer line = ByteBuffer.allocate(LONGEST_LINE_BYTES);
    private final ByteBuffer unsent = ByteBuffer.allocate(UNSENT_BYTES);
    private final SocketChannel channel;
    private final Room room;
    private final IoEvent reader;
    private final IoEvent writer;

    ChatConnection(EventBase base, SocketChannel channel, Room room) {
        this.channel = channel;
        this.room = room;
        reader = base.newIo(channel, Interest.READ, (event, ready) -> read(ready));
        writer = base.newIo(channel, Interest.WRITE, (event, ready) -> flush());
    }

    void start(CommonTimeout silence) {
        reader.persistent().add(silence);
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        } catch (IOException reset) {
            hangUp("connection lost");
        }
    }

    private void read(Ready ready) {
        try {
            if (ready.isTimeout()) {
                hangUp("silent for too long");
            } else if (channel.read(received.clear()) < 0) {
                hangUp("hung up");
            } else {
                received.flip();
                while (received.hasRemaining() && channel.isOpen()) {
                    take(received.get());
                }
            }
        } catch (IOException reset) {
            hangUp("connection lost");
        }
    }

    private void take(byte next) {
        if (next == '\n') {
            room.heard(this, UTF_8.decode(line.flip()).toString().stripTrailing());
            line.clear();
        } else if (line.hasRemaining()) {
            line.put(next);
        } else {
            hangUp("line too long");
        }
    }

    void send(String text) {
        if (enqueue(text)) {
            flush();
        } else {
            hangUp("reading too slowly");
        }
    }

    private boolean enqueue(String text) {
        ByteBuffer bytes = UTF_8.encode(text + "\n");
        boolean fits = bytes.remaining() <= unsent.remaining();
        if (fits) {
            unsent.put(bytes);
        }
        return fits;
    }

    private void flush() {
        try {
            channel.write(unsent.flip());
            if (unsent.compact().position() > 0) {
                writer.add();
            }
        } catch (IOException reset) {
            unsent.clear();
            hangUp("connection lost");
        }
    }

    /** Says goodbye if the socket takes it at once, and closes. */
    void hangUp(String reason) {
        reader.cancel();
        writer.cancel();
        enqueue("* goodbye: " + reason);
        try (channel) {
            channel.write(unsent.flip());
            channel.shutdownOutput();
        } catch (IOException reset) {
            // Nobody is left to tell.
        }
        room.lost(this, reason);
    }
}
