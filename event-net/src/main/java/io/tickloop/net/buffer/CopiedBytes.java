package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A run of writes that were copied to the heap. They are packed into chunks, so tiny ones cost no more than their
 * bytes.
 */
public sealed class CopiedBytes extends Entry permits LaterBytes {
    /** About what this object, its two lists and a chunk's buffer object take. */
    private static final int OWN_OVERHEAD = 4 * OVERHEAD;

    private static final int SMALLEST_CHUNK = 128;

    /** The waiting bytes of each chunk are those from its position to its limit. */
    private final ArrayDeque<ByteBuffer> chunks = new ArrayDeque<>(4);

    /** Each write that is larger than all later ones, oldest and so largest first. */
    private final ArrayDeque<Write> peaks = new ArrayDeque<>(2);

    private long size;
    private long removed;
    private long capacity;

    private static final class Write {
        long end;
        int length;
    }

    CopiedBytes() {}

    /** Copies the rest of several writes, of which the largest had so many bytes. */
    CopiedBytes(ByteBuffer source, int largestWrite) {
        size = source.remaining();
        capacity = size;
        chunks.add(ByteBuffer.allocate(source.remaining()).put(source).flip());
        var peak = new Write();
        peak.end = size;
        peak.length = largestWrite;
        peaks.add(peak);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    long largestWrite() {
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
    void append(Object source, int offset, int length, @Nullable Buffers pool) {
        for (int done = 0; done < length; ) {
            ByteBuffer last = chunks.peekLast();
            if (last == null || last.limit() == last.capacity()) {
                last = newChunk(size + length, pool);
                chunks.addLast(last);
                capacity += last.capacity();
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

    @Override
    long largestAllocation() {
        long largest = largestWrite();
        // A large write has its first and last chunks only in part.
        return largest < Buffers.CHUNK_SIZE ? largest : Math.min(capacity, largest + 2L * Buffers.CHUNK_SIZE);
    }

    @Override
    long allocated() {
        return OWN_OVERHEAD + capacity;
    }

    @Override
    boolean copyTo(ByteBuffer destination) {
        for (ByteBuffer chunk : chunks) {
            int count = Math.min(chunk.remaining(), destination.remaining());
            if (count == 0) {
                break;
            }
            int at = destination.position();
            destination.put(at, chunk, chunk.position(), count).position(at + count);
        }
        return destination.hasRemaining();
    }

    @Override
    void remove(int bytes, Buffers pool) {
        size -= bytes;
        removed += bytes;
        for (int left = bytes; left > 0; ) {
            ByteBuffer first = chunks.getFirst();
            int count = Math.min(left, first.remaining());
            first.position(first.position() + count);
            left -= count;
            if (!first.hasRemaining()) {
                capacity -= first.capacity();
                pool.recycle(chunks.removeFirst().array());
            }
        }
        while (!peaks.isEmpty() && peaks.getFirst().end <= removed) {
            peaks.removeFirst();
        }
    }

    /** Copies from a {@code byte[]} or a {@code ByteBuffer}. Wrapping the array instead would make garbage. */
    static void copy(Object source, int offset, ByteBuffer destination, int index, int length) {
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
