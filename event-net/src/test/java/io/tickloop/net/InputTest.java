package io.tickloop.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.net.buffer.Buffers;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds {@link Input} to a plain model: a string with one character for each byte. */
class InputTest {
    private static final byte[] ALPHABET = {'a', 'a', 'b', '\r', '\n', (byte) 0xff};

    private final Input input = new Input();
    private final Buffers buffers = new Buffers();
    private String model = "";

    private void arrive(byte[] bytes) {
        ByteBuffer buffer = buffers.forReading(bytes.length).put(bytes);
        input.append(buffer, Buffers.HEADROOM, buffer.position());
    }

    private static byte[] bytes(SplittableRandom random, int length, int letters) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = ALPHABET[random.nextInt(letters)];
        }
        return bytes;
    }

    private ByteBuffer take(int count) {
        byte[] taken = model.substring(0, count).getBytes(ISO_8859_1);
        model = model.substring(count);
        return ByteBuffer.wrap(taken);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void behavesLikeTheModel(long seed) {
        var random = new SplittableRandom(seed);
        byte[][] patterns = new byte[12][];
        Arrays.setAll(patterns, i -> bytes(random, i, ALPHABET.length));
        for (int round = 0; round < 2000; round++) {
            byte[] piece = bytes(random, 1 + random.nextInt(1 << random.nextInt(15)), random.nextBoolean() ? 3 : 6);
            arrive(piece);
            model += new String(piece, ISO_8859_1);
            for (int steps = random.nextInt(8); steps > 0; steps--) {
                step(random, patterns[random.nextInt(patterns.length)]);
                assertEquals(model.length(), input.available());
            }
            input.settle();
            // Another connection uses the loop's buffer.
            buffers.forReading(1 << 14).position(0).put(new byte[Buffers.HEADROOM + (1 << 14)]);
        }
        assertArrayEquals(model.getBytes(ISO_8859_1), input.readBytes(model.length()));
    }

    private void step(SplittableRandom random, byte[] pattern) {
        int some = random.nextInt(4) == 0 ? model.length() : random.nextInt(model.length() + 1);
        switch (random.nextInt(9)) {
            case 0 -> input.skip(take(some).remaining());
            case 1 -> assertEquals(take(some), ByteBuffer.wrap(input.readBytes(some)));
            case 2 -> {
                var buffer = ByteBuffer.allocate(random.nextInt(100));
                int count = Math.min(model.length(), buffer.capacity());
                assertEquals(count, input.read(buffer));
                assertEquals(take(count), buffer.flip());
            }
            case 3 -> {
                int feed = model.indexOf('\n');
                String line = feed < 0 ? null : new String(take(feed + 1).array(), ISO_8859_1);
                assertEquals(line == null ? null : line.replaceFirst("\r?\n\\z", ""), input.readLine(ISO_8859_1));
            }
            case 4 -> {
                if (model.length() >= 15) {
                    ByteBuffer expected = take(15);
                    assertEquals(expected.getLong(7), input.peekLong(7));
                    assertEquals(expected.get(), input.readByte());
                    assertEquals(expected.getShort(), input.readShort());
                    assertEquals(expected.getInt(), input.readInt());
                    assertEquals(expected.getLong(), input.readLong());
                }
            }
            case 5 -> assertEquals(ByteBuffer.wrap(model.getBytes(ISO_8859_1)), input.view());
            default -> assertEquals(model.indexOf(new String(pattern, ISO_8859_1)), input.indexOf(pattern));
        }
    }

    /** Searching from the start each time would take 10^12 steps, far past the test's time-out. */
    @Test
    void searchingAfterEachByteStaysLinear() {
        byte[] one = {'a'};
        byte[] blankLine = "\r\n\r\n".getBytes(UTF_8);
        for (int i = 0; i < 1 << 20; i++) {
            arrive(one);
            assertNull(input.readLine(UTF_8));
            assertEquals(-1, input.indexOf(blankLine));
            input.settle();
        }
        arrive(blankLine);
        assertEquals(1 << 20, input.indexOf(blankLine));
    }

    @Test
    void holdsNoBufferOnceItIsEmpty() {
        arrive(new byte[10_000]);
        input.settle();
        input.skip(10_000);
        input.settle();
        assertEquals(0, input.view().capacity());
    }

    @Test
    void askingForTooMuchConsumesNothing() {
        arrive(new byte[3]);
        assertEquals(
                "Asked for 4 bytes at offset 0, but 3 are available",
                assertThrows(IndexOutOfBoundsException.class, input::readInt).getMessage());
        assertThrows(IndexOutOfBoundsException.class, () -> input.skip(-1));
        assertThrows(IndexOutOfBoundsException.class, () -> input.peekByte(Integer.MAX_VALUE));
        assertThrows(IllegalArgumentException.class, () -> input.readLine(UTF_16));
        assertEquals(3, input.available());
    }
}
