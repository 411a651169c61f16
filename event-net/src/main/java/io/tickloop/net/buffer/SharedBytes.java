package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes that stay in the caller's buffer, which other connections may be sending too. It never changes that buffer. */
public final class SharedBytes extends Entry {
    final ByteBuffer buffer;
    private final int end;
    private int start;
    private @Nullable Ledger countedIn;

    public SharedBytes(ByteBuffer buffer, int start, int end) {
        this.buffer = buffer;
        this.start = start;
        this.end = end;
    }

    void countIn(Ledger ledger) {
        ledger.share(buffer);
        countedIn = ledger;
    }

    @Override
    public long size() {
        return (long) end - start;
    }

    @Override
    long largestAllocation() {
        return buffer.capacity();
    }

    @Override
    boolean copyTo(ByteBuffer destination) {
        int count = Math.min(end - start, destination.remaining());
        destination.put(destination.position(), buffer, start, count).position(destination.position() + count);
        return destination.hasRemaining();
    }

    @Override
    void remove(int bytes, Buffers pool) {
        start += bytes;
    }

    @Override
    void release() {
        if (countedIn != null) {
            countedIn.unshare(buffer);
            countedIn = null;
        }
    }
}
