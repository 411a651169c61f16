package io.tickloop.net.buffer;

import java.io.IOException;

/** A connection, as a {@link Budget} sees it. Any thread may call it. */
public interface Holder {
    /**
     * What decides how soon a connection is closed for the budget.
     *
     * @param sharedMemory the memory of the shared buffers that it keeps alive
     * @param largestAllocation the most memory that one of its writes takes up
     * @param highMark what a connection that behaves may well hold
     */
    record Standing(long sharedMemory, long largestAllocation, long highMark) {}

    /** The time on its loop's clock. It takes no lock. */
    long now();

    Standing standing();

    /** Fails the connection, and frees its output at once. Its loop frees the rest. */
    void evict(IOException cause);
}
