package io.tickloop.net.certificate;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * Reads and writes the binary encoding of keys, for which the JDK has no public class. An element is a tag, a length of
 * less than 64 kB, and its content. Bytes that are not what is asked for throw {@link IllegalArgumentException}.
 */
final class Der {
    static final int INTEGER = 0x02;
    static final int OCTET_STRING = 0x04;
    static final int IDENTIFIER = 0x06;
    static final int SEQUENCE = 0x30;
    static final int FIRST_OPTION = 0xA0;

    private static final int LONG_LENGTH = 0x80;

    private final ByteBuffer elements;

    Der(byte[] elements) {
        this.elements = ByteBuffer.wrap(elements);
    }

    boolean hasNext() {
        return elements.hasRemaining();
    }

    boolean hasNext(int tag) {
        return hasNext() && Byte.toUnsignedInt(elements.get(elements.position())) == tag;
    }

    /** Consumes an element, and returns its content. */
    byte[] next(int tag) {
        if (!hasNext(tag)) {
            throw new IllegalArgumentException("There is no element with the tag " + tag);
        }
        try {
            elements.get();
            int length = Byte.toUnsignedInt(elements.get());
            if (length == LONG_LENGTH + 1) {
                length = Byte.toUnsignedInt(elements.get());
            } else if (length >= LONG_LENGTH) {
                length = Short.toUnsignedInt(elements.getShort());
            }
            byte[] content = new byte[length];
            elements.get(content);
            return content;
        } catch (BufferUnderflowException cutShort) {
            throw new IllegalArgumentException("An element is cut short", cutShort);
        }
    }

    Der nextSequence() {
        return new Der(next(SEQUENCE));
    }

    static byte[] element(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        var der = new ByteArrayOutputStream();
        der.write(tag);
        if (content.size() > 0xFF) {
            der.write(LONG_LENGTH + 2);
            der.write(content.size() >> Byte.SIZE);
        } else if (content.size() >= LONG_LENGTH) {
            der.write(LONG_LENGTH + 1);
        }
        der.write(content.size());
        der.writeBytes(content.toByteArray());
        return der.toByteArray();
    }
}
