package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What the loop's thread has written to a connection since that was last served. Mostly the socket takes it all, so it
 * gets no memory of its own: it is a stretch of the loop's {@linkplain Buffers write buffer} or, when a broadcast has
 * filled that, of the shared buffer itself.
 *
 * <p>Only the loop's thread changes it. Others read its sizes, to compare the output with its limits. It is the base of
 * the connection's outbox, and so costs an idle connection no object.
 */
public abstract class RecentWrites {
    private int start;
    private int size;
    private int largest;

    /** The buffer that holds the bytes, or null if the write buffer does. */
    private @Nullable ByteBuffer shared;

    protected abstract Buffers buffers();

    public final int recentSize() {
        return size;
    }

    protected final int largestRecent() {
        return largest;
    }

    /** Whether the write buffer has room right behind the stretch. */
    protected final boolean canCopyRecent(int length) {
        Buffers buffers = buffers();
        return shared == null && length <= buffers.writeRoom() && (size == 0 || start + size == buffers.writeEnd());
    }

    /** It changes nothing until its last call has returned. */
    protected final void copyRecent(Object source, int offset, int length) {
        Buffers buffers = buffers();
        int at = buffers.writeEnd();
        int nextLargest = Math.max(largest, length);
        CopiedBytes.copy(source, offset, buffers.forWriting(), at, length);
        buffers.extendStretch(length, size == 0);
        start = at - size;
        size += length;
        largest = nextLargest;
    }

    /** Makes a part of a shared buffer the only recent write. */
    protected final void shareRecent(ByteBuffer buffer, int offset, int length) {
        shared = buffer;
        start = offset;
        size = length;
        largest = length;
    }

    /** Returns some of the bytes in a direct buffer, which is the loop's and must be used at once. */
    public final ByteBuffer recentBytes(int from, int to) {
        return shared == null
                ? buffers().forWriting().position(start + from).limit(start + to)
                : buffers().forGathering(to - from).put(0, shared, start + from, to - from);
    }

    /** Returns the bytes from an offset on, as an entry for the queue. */
    protected final Entry recentAsEntry(int from) {
        return shared == null
                ? new CopiedBytes(recentBytes(from, size), Math.min(largest, size - from))
                : new SharedBytes(shared, start + from, start + size);
    }

    public final void dropRecent() {
        if (size > 0) {
            if (shared == null) {
                buffers().releaseStretch();
            }
            shared = null;
            size = 0;
            largest = 0;
        }
    }
}
