package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What the loop's thread has written to a connection since that was last served. Mostly the socket takes it all, so it
 * gets no memory of its own: it is a stretch of the loop's {@linkplain Buffers write buffer} or, when a broadcast has
 * filled that, of the shared buffer itself.
 *
 * <p>Only the loop's thread changes it. Others read its sizes, to compare the output with its limits.
 */
public final class RecentWrites {
    private final Buffers buffers;
    private int start;
    private int size;
    private int largest;

    /** The buffer that holds the bytes, or null if the write buffer does. */
    private @Nullable ByteBuffer shared;

    public RecentWrites(Buffers buffers) {
        this.buffers = buffers;
    }

    public int size() {
        return size;
    }

    public int largestWrite() {
        return largest;
    }

    /** Whether the write buffer has room right behind the stretch. */
    public boolean canCopy(int length) {
        return shared == null && length <= buffers.writeRoom() && (size == 0 || start + size == buffers.writeEnd());
    }

    /** It changes nothing until its last call has returned. */
    public void copy(Object source, int offset, int length) {
        int at = buffers.writeEnd();
        int nextLargest = Math.max(largest, length);
        CopiedBytes.copy(source, offset, buffers.forWriting(), at, length);
        buffers.extendStretch(length, size == 0);
        start = at - size;
        size += length;
        largest = nextLargest;
    }

    /** Makes a part of a shared buffer the only recent write. */
    public void share(ByteBuffer buffer, int offset, int length) {
        shared = buffer;
        start = offset;
        size = length;
        largest = length;
    }

    /** Returns some of the bytes in a direct buffer, which is the loop's and must be used at once. */
    public ByteBuffer bytes(int from, int to) {
        return shared == null
                ? buffers.forWriting().position(start + from).limit(start + to)
                : buffers.forGathering(to - from).put(0, shared, start + from, to - from);
    }

    /** Returns the bytes from an offset on, as an entry for the queue. */
    public Entry asEntry(int from) {
        return shared == null
                ? new CopiedBytes(bytes(from, size), Math.min(largest, size - from))
                : new SharedBytes(shared, start + from, start + size);
    }

    public void drop() {
        if (size > 0) {
            if (shared == null) {
                buffers.releaseStretch();
            }
            shared = null;
            size = 0;
            largest = 0;
        }
    }
}
