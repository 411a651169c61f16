package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Output that waits on the heap. Writes are packed into chunks, so tiny ones cost no more than their bytes. Its
 * sender's monitor guards it.
 */
public final class Backlog {
    private static final int SMALLEST_CHUNK = 128;

    /** The waiting bytes of each chunk are those from its position to its limit. */
    private final ArrayDeque<ByteBuffer> chunks = new ArrayDeque<>(4);

    /** Each write that is larger than all later ones, oldest and so largest first. */
    private final ArrayDeque<Write> peaks = new ArrayDeque<>(2);

    private long size;
    private long removed;

    private static final class Write {
        long end;
        int length;
    }

    public long size() {
        return size;
    }

    /** The most bytes that any one write has left here. */
    public long largestWrite() {
        Write first = peaks.peekFirst();
        if (first == null) {
            return 0;
        }
        long left = first.end - removed;
        if (left >= first.length) {
            return first.length;
        }
        peaks.removeFirst();
        Write second = peaks.peekFirst();
        peaks.addFirst(first);
        return second == null ? left : Math.max(left, second.length);
    }

    /** Copies one write from an array or a buffer. The pool is null off the loop's thread. */
    public void append(Object source, int offset, int length, @Nullable Buffers pool) {
        for (int done = 0; done < length; ) {
            ByteBuffer last = chunks.peekLast();
            if (last == null || last.limit() == last.capacity()) {
                last = newChunk(size + length, pool);
                chunks.addLast(last);
            }
            int at = last.limit();
            int count = Math.min(length - done, last.capacity() - at);
            copy(source, offset + done, last.limit(at + count), at, count);
            done += count;
        }
        size += length;
        Write peak = null;
        while (!peaks.isEmpty() && peaks.getLast().length <= length) {
            peak = peaks.removeLast();
        }
        if (peak == null) {
            peak = new Write();
        }
        peak.end = removed + size;
        peak.length = length;
        peaks.addLast(peak);
    }

    /** Puts bytes in front, of which the largest write had so many. */
    public void prepend(ByteBuffer source, int largestWrite) {
        int length = source.remaining();
        chunks.addFirst(ByteBuffer.allocate(length).put(source).flip());
        removed -= length;
        size += length;
        if (peaks.isEmpty() || peaks.getFirst().length < largestWrite) {
            var peak = new Write();
            peak.end = removed + length;
            peak.length = largestWrite;
            peaks.addFirst(peak);
        }
    }

    /** Fills the buffer with a copy of the first bytes, ready to be written. */
    public ByteBuffer peek(ByteBuffer destination) {
        int at = 0;
        for (ByteBuffer chunk : chunks) {
            int count = Math.min(chunk.remaining(), destination.limit() - at);
            if (count == 0) {
                break;
            }
            destination.put(at, chunk, chunk.position(), count);
            at += count;
        }
        return destination.limit(at);
    }

    public void remove(int bytes, Buffers pool) {
        size -= bytes;
        removed += bytes;
        for (int left = bytes; left > 0; ) {
            ByteBuffer first = chunks.getFirst();
            int count = Math.min(left, first.remaining());
            first.position(first.position() + count);
            left -= count;
            if (!first.hasRemaining()) {
                pool.recycle(chunks.removeFirst().array());
            }
        }
        while (!peaks.isEmpty() && peaks.getFirst().end <= removed) {
            peaks.removeFirst();
        }
    }

    /** Copies from a {@code byte[]} or a {@code ByteBuffer}. Wrapping the array instead would make garbage. */
    public static void copy(Object source, int offset, ByteBuffer destination, int index, int length) {
        if (source instanceof byte[] array) {
            destination.put(index, array, offset, length);
        } else {
            destination.put(index, (ByteBuffer) source, offset, length);
        }
    }

    private static ByteBuffer newChunk(long total, @Nullable Buffers pool) {
        int capacity = (int) Math.min(Buffers.CHUNK_SIZE, Math.max(SMALLEST_CHUNK, total));
        byte[] array = pool != null && capacity == Buffers.CHUNK_SIZE ? pool.takeChunk() : new byte[capacity];
        return ByteBuffer.wrap(array).limit(0);
    }
}
