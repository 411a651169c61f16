package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A piece of an {@link OutputQueue}, under that queue's rule for locking. */
public abstract sealed class Entry permits CopiedBytes, SharedBytes, FileRange, TlsStart {
    /** About what an entry's own objects take, so that the budget also bounds entries with few bytes or none. */
    static final int OVERHEAD = 64;

    @Nullable
    Entry next;

    /** The bytes that it has yet to send. */
    public abstract long size();

    /** The part of its size that is in memory. */
    public long sizeInMemory() {
        return size();
    }

    /** Whether it may be sent now. Entries behind one that may not have to wait. */
    public boolean isReady() {
        return true;
    }

    /** The most bytes in memory that any one write has left here. */
    long largestWrite() {
        return sizeInMemory();
    }

    /** The memory which that write takes up. */
    long largestAllocation() {
        return 0;
    }

    /** The memory that belongs to this entry alone. */
    long allocated() {
        return OVERHEAD;
    }

    /** Copies as many of its first bytes as fit, and returns whether the next entry's may follow them. */
    boolean copyTo(ByteBuffer destination) {
        return false;
    }

    /** Drops its first bytes, which have been sent. */
    abstract void remove(int bytes, Buffers pool);

    /** Lets go of what it holds, since it has left the queue. */
    void release() {}
}
