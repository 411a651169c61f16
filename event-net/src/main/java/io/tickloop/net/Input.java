package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a connection has received and its handler has not consumed. It is for the loop's thread only. Offsets
 * count from the first unread byte, and integers are big-endian. Asking for more bytes than are {@link #available}
 * throws {@link IndexOutOfBoundsException}, and consumes nothing.
 *
 * <p>A search goes on from where the last one for the same bytes stopped, so searching again after each small read
 * takes linear time in all. That holds for up to eight patterns at once.
 */
public final class Input {
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);
    private static final byte[] LINE_FEED = {'\n'};
    private static final long ONE_IN_EACH_BYTE = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
    private static final int SMALLEST_STORE = 64;
    private static final int REMEMBERED_SEARCHES = 8;

    /** Bytes in the loop's buffer are mostly searched once, so remembering a shorter search would only be garbage. */
    private static final int LONG_SEARCH = 4096;

    /** The unread bytes are those from {@code start} to {@code end} of this: the store, or the loop's buffer. */
    private ByteBuffer bytes = EMPTY;

    /** Holds what a callback left over. */
    private ByteBuffer store = EMPTY;

    private int start;
    private int end;
    private long consumed;
    private @Nullable Search searches;

    /** How far into the stream a pattern is known not to begin. The latest search is the first of a list. */
    private static final class Search {
        final byte[] pattern;
        long reached;

        @Nullable
        Search next;

        Search(byte[] pattern, @Nullable Search next) {
            this.pattern = pattern;
            this.next = next;
        }
    }

    Input() {}

    /** {@return the number of unread bytes} */
    public int available() {
        return end - start;
    }

    /**
     * Consumes bytes without looking at them.
     *
     * @param count how many
     */
    public void skip(int count) {
        check(0, count);
        start += count;
        consumed += count;
    }

    /**
     * Searches the unread bytes.
     *
     * @param pattern what to find
     * @return the offset of its first occurrence, or -1
     */
    public int indexOf(byte[] pattern) {
        if (pattern.length == 0) {
            return 0;
        }
        Search known = recall(pattern);
        int from = known == null ? start : start + (int) Math.max(0, known.reached - consumed);
        int last = end - pattern.length;
        int index = find(pattern[0], from, last);
        while (index <= last && !restMatches(pattern, index)) {
            index = find(pattern[0], index + 1, last);
        }
        if (known == null && index - from > (isBorrowed() ? LONG_SEARCH : SMALLEST_STORE)) {
            known = remember(pattern);
        }
        if (known != null) {
            known.reached = consumed + (index - start);
        }
        return index <= last ? index - start : -1;
    }

    /**
     * Consumes a line that ends with LF or CRLF.
     *
     * @param charset one in which those two are single bytes as in ASCII, such as UTF-8
     * @return the line without its ending, or null until a whole one is there
     * @throws IllegalArgumentException if the charset is UTF-16 or UTF-32
     */
    public @Nullable String readLine(Charset charset) {
        if (!charset.equals(UTF_8)
                && (charset.name().contains("UTF-16") || charset.name().contains("UTF-32"))) {
            throw new IllegalArgumentException(
                    "A line in " + charset + " does not end with the single byte LF: use indexOf()");
        }
        int feed = indexOf(LINE_FEED);
        if (feed < 0) {
            return null;
        }
        int length = feed > 0 && peekByte(feed - 1) == '\r' ? feed - 1 : feed;
        String line = new String(readBytes(length), charset);
        skip(feed + 1 - length);
        return line;
    }

    /**
     * Moves as many bytes as are there and fit.
     *
     * @param destination where to put them
     * @return how many, which may be zero
     */
    public int read(ByteBuffer destination) {
        int count = Math.min(available(), destination.remaining());
        int position = destination.position();
        destination.put(position, bytes, start, count).position(position + count);
        skip(count);
        return count;
    }

    /**
     * Consumes bytes.
     *
     * @param count how many
     * @return a new array of them
     */
    public byte[] readBytes(int count) {
        check(0, count);
        byte[] result = new byte[count];
        bytes.get(start, result);
        skip(count);
        return result;
    }

    /** {@return the next byte, which is consumed} */
    public byte readByte() {
        byte value = peekByte(0);
        skip(Byte.BYTES);
        return value;
    }

    /** {@return the next two bytes, which are consumed} */
    public short readShort() {
        short value = peekShort(0);
        skip(Short.BYTES);
        return value;
    }

    /** {@return the next four bytes, which are consumed} */
    public int readInt() {
        int value = peekInt(0);
        skip(Integer.BYTES);
        return value;
    }

    /** {@return the next eight bytes, which are consumed} */
    public long readLong() {
        long value = peekLong(0);
        skip(Long.BYTES);
        return value;
    }

    /**
     * Looks at a byte, and consumes nothing.
     *
     * @param offset where to look
     * @return the value there
     */
    public byte peekByte(int offset) {
        check(offset, Byte.BYTES);
        return bytes.get(start + offset);
    }

    /**
     * Looks at two bytes, and consumes nothing.
     *
     * @param offset where to look
     * @return the value there
     */
    public short peekShort(int offset) {
        check(offset, Short.BYTES);
        return bytes.getShort(start + offset);
    }

    /**
     * Looks at four bytes, and consumes nothing.
     *
     * @param offset where to look
     * @return the value there
     */
    public int peekInt(int offset) {
        check(offset, Integer.BYTES);
        return bytes.getInt(start + offset);
    }

    /**
     * Looks at eight bytes, and consumes nothing.
     *
     * @param offset where to look
     * @return the value there
     */
    public long peekLong(int offset) {
        check(offset, Long.BYTES);
        return bytes.getLong(start + offset);
    }

    private void check(int offset, int count) {
        if (offset < 0 || count < 0 || count > available() - offset) {
            throw new IndexOutOfBoundsException(
                    "Asked for " + count + " bytes at offset " + offset + ", but " + available() + " are available");
        }
    }

    /**
     * Returns the first index with the value, or else the first that was not searched. It tests eight bytes at once.
     */
    private int find(byte value, int from, int last) {
        ByteBuffer buffer = bytes;
        long repeated = (value & 0xFFL) * ONE_IN_EACH_BYTE;
        int index = from;
        for (; index <= last - (Long.BYTES - 1); index += Long.BYTES) {
            long differences = buffer.getLong(index) ^ repeated;
            // Only a zero byte has its top bit left clear by all three terms. No carry crosses into a neighbour.
            long matches = ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            if (matches != 0) {
                return index + Long.numberOfLeadingZeros(matches) / Byte.SIZE;
            }
        }
        while (index <= last && buffer.get(index) != value) {
            index++;
        }
        return index;
    }

    private boolean restMatches(byte[] pattern, int index) {
        for (int i = 1; i < pattern.length; i++) {
            if (bytes.get(index + i) != pattern[i]) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Search recall(byte[] pattern) {
        Search search = searches;
        while (search != null && !Arrays.equals(search.pattern, pattern)) {
            search = search.next;
        }
        return search;
    }

    private Search remember(byte[] pattern) {
        var latest = new Search(pattern.clone(), searches);
        searches = latest;
        Search last = latest;
        for (int kept = 1; kept < REMEMBERED_SEARCHES && last.next != null; kept++) {
            last = last.next;
        }
        last.next = null;
        return latest;
    }

    // ---- For the connection.

    /** The memory that it holds of its own. */
    int allocated() {
        return store.capacity();
    }

    long consumed() {
        return consumed;
    }

    /**
     * Returns the unread bytes, without a copy, as the remaining ones of a buffer. Only {@link #skip} consumes them.
     */
    ByteBuffer view() {
        return bytes.limit(end).position(start);
    }

    /**
     * Adds the bytes from {@code from} to {@code to} of the loop's buffer, which may be used until {@link #settle}. A
     * leftover that is no longer than they are moves in front of them, if it fits, so that they need no copy.
     */
    void append(ByteBuffer buffer, int from, int to) {
        int left = available();
        int count = to - from;
        if (left <= Math.min(from, count)) {
            if (left > 0) {
                buffer.put(from - left, bytes, start, left);
            }
            bytes = buffer;
            start = from - left;
            end = to;
            return;
        }
        if (count > store.capacity() - end) {
            // Half as much again, so that moving stays linear even if little is consumed each time.
            int needed = left + count;
            moveToStore(needed + needed / 2);
        }
        store.clear().put(end, buffer, from, count);
        end += count;
    }

    /** Gives the loop's buffer back, and lets go of memory that is not needed. */
    void settle() {
        int left = available();
        if (left == 0) {
            clear();
        } else if (store.capacity() / 8 > Math.max(left, LONG_SEARCH)) {
            store = EMPTY;
            moveToStore(left);
        } else if (isBorrowed()) {
            moveToStore(left);
        }
    }

    /** Lets go of a store that is less than half full. */
    void trim() {
        if (store.capacity() / 2 > available()) {
            store = EMPTY;
            moveToStore(available());
        }
    }

    void clear() {
        consumed += available();
        bytes = EMPTY;
        store = EMPTY;
        start = 0;
        end = 0;
        searches = null;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isBorrowed() {
        return bytes != store;
    }

    private void moveToStore(int capacity) {
        int left = available();
        if (store.capacity() < capacity) {
            store = ByteBuffer.allocate(Math.max(capacity, SMALLEST_STORE));
        }
        store.clear().put(0, bytes, start, left);
        bytes = store;
        start = 0;
        end = left;
    }
}
