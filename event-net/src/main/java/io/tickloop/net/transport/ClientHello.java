package io.tickloop.net.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Finds the name that a client asks for (SNI), since an engine whose handshake has failed no longer tells. */
final class ClientHello {
    /** The headers of the record and the message, the version, and the random bytes. */
    private static final int FIXED_PART = 5 + 4 + 2 + 32;

    private static final byte HANDSHAKE = 22;
    private static final int SERVER_NAME = 0;
    private static final int LONGEST_NAME = 255;

    private ClientHello() {}

    /** Returns null if the bytes have no name, or not yet. The name is the peer's text, and may be anything. */
    static @Nullable String serverName(ByteBuffer firstRecord) {
        ByteBuffer hello = firstRecord.slice();
        if (!hello.hasRemaining() || hello.get(0) != HANDSHAKE) {
            return null;
        }
        try {
            skip(hello, FIXED_PART);
            skip(hello, Byte.toUnsignedInt(hello.get())); // The session.
            skip(hello, nextLength(hello)); // The ciphers.
            skip(hello, Byte.toUnsignedInt(hello.get())); // The compression methods.
            skip(hello, Short.BYTES); // The length of all extensions.
            while (hello.getShort() != SERVER_NAME) {
                skip(hello, nextLength(hello));
            }
            skip(hello, 2 * Short.BYTES + 1); // The lengths of the extension and its list, and the type of name.
            byte[] name = new byte[Math.min(nextLength(hello), LONGEST_NAME)];
            hello.get(name);
            return new String(name, ISO_8859_1);
        } catch (BufferUnderflowException | IllegalArgumentException pastTheEnd) {
            return null;
        }
    }

    private static int nextLength(ByteBuffer hello) {
        return Short.toUnsignedInt(hello.getShort());
    }

    private static void skip(ByteBuffer hello, int bytes) {
        hello.position(hello.position() + bytes);
    }
}
