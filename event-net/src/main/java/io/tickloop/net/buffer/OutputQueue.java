package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a connection has written and its socket has not taken, in order: {@link CopiedBytes}, {@link SharedBytes},
 * {@link FileRange} and {@link LaterBytes}, with perhaps one {@link TlsStart} between them. It tells a {@link Ledger}
 * what they take up.
 *
 * <p>The rule for locking: every use of the queue or its entries holds the connection's lock. The socket is written
 * outside that lock, from a copy or from a file, and only the loop's thread then removes what was sent.
 */
public final class OutputQueue {
    private static final long UNKNOWN = -1;

    private final Ledger ledger;
    private final Holder holder;
    private @Nullable Entry first;
    private @Nullable Entry last;
    private long size;
    private long sizeInMemory;
    private int openStages;
    private int openFiles;

    /** Worked out only when a limit is near, and kept until bytes are removed. */
    private long largestWrite = UNKNOWN;

    public OutputQueue(Ledger ledger, Holder holder) {
        this.ledger = ledger;
        this.holder = holder;
    }

    public @Nullable Entry first() {
        return first;
    }

    public long size() {
        return size;
    }

    /** The size without files. */
    public long sizeInMemory() {
        return sizeInMemory;
    }

    public int openFiles() {
        return openFiles;
    }

    public int openStages() {
        return openStages;
    }

    /** The most bytes in memory that any one write has left here. */
    public long largestWrite() {
        if (largestWrite == UNKNOWN) {
            long largest = 0;
            for (Entry entry = first; entry != null; entry = entry.next) {
                largest = Math.max(largest, entry.largestWrite());
            }
            largestWrite = largest;
        }
        return largestWrite;
    }

    /** The most memory that any one write takes up. */
    public long largestAllocation() {
        long largest = 0;
        for (Entry entry = first; entry != null; entry = entry.next) {
            largest = Math.max(largest, entry.largestAllocation());
        }
        return largest;
    }

    /** The memory of the shared buffers that it keeps alive. */
    public long sharedMemory() {
        long total = 0;
        for (Entry entry = first; entry != null; entry = entry.next) {
            total += entry instanceof SharedBytes shared ? shared.buffer.capacity() : 0;
        }
        return total;
    }

    /** Copies a part of a {@code byte[]} or a {@code ByteBuffer} to the end. The pool is null off the loop's thread. */
    public void append(Object source, int offset, int length, @Nullable Buffers pool) {
        if (last instanceof CopiedBytes copies && copies.isReady()) {
            long before = copies.allocated();
            copies.append(source, offset, length, pool);
            count(length, length, length, copies.allocated() - before);
        } else {
            var copies = new CopiedBytes();
            copies.append(source, offset, length, pool);
            append(copies);
        }
    }

    public void append(Entry entry) {
        if (last == null) {
            first = entry;
        } else {
            last.next = entry;
        }
        last = entry;
        countIn(entry);
    }

    public void prepend(Entry entry) {
        entry.next = first;
        first = entry;
        last = last == null ? entry : last;
        countIn(entry);
    }

    private void countIn(Entry entry) {
        if (entry instanceof SharedBytes shared) {
            shared.countIn(ledger);
        } else if (entry instanceof LaterBytes later) {
            later.queue = this;
            openStages += later.isReady() ? 0 : 1;
        } else if (entry instanceof FileRange) {
            openFiles++;
        }
        count(entry.size(), entry.sizeInMemory(), entry.largestWrite(), entry.allocated());
    }

    void completed(LaterBytes entry, long allocated) {
        openStages--;
        count(entry.size(), entry.size(), entry.size(), allocated);
    }

    private void count(long bytes, long bytesInMemory, long largest, long allocated) {
        size += bytes;
        sizeInMemory += bytesInMemory;
        if (largestWrite != UNKNOWN) {
            largestWrite = Math.max(largestWrite, largest);
        }
        ledger.charge(holder, allocated);
    }

    /** Fills the buffer with a copy of the first bytes, up to a file or an entry that is not ready, and flips it. */
    public ByteBuffer copyTo(ByteBuffer destination) {
        Entry entry = first;
        while (entry != null && entry.isReady() && entry.copyTo(destination)) {
            entry = entry.next;
        }
        return destination.flip();
    }

    /** Drops the first bytes, which have been sent, and the entries that are then used up. */
    public void remove(int bytes, Buffers pool) {
        long freed = 0;
        int left = bytes;
        for (Entry entry = first; entry != null && entry.isReady(); entry = first) {
            int count = (int) Math.min(left, entry.size());
            freed += entry.allocated();
            sizeInMemory -= Math.min(count, entry.sizeInMemory());
            entry.remove(count, pool);
            left -= count;
            if (entry.size() > 0) {
                freed -= entry.allocated();
                break;
            }
            unlink(entry);
        }
        size -= bytes;
        largestWrite = UNKNOWN;
        ledger.charge(holder, -freed);
    }

    /** Lets the output behind STARTTLS go, once everything before it has. */
    public void removeTlsStart() {
        if (first instanceof TlsStart start) {
            unlink(start);
            ledger.charge(holder, -start.allocated());
        }
    }

    /** Drops everything. The queue is not used afterwards. */
    public void discard() {
        long freed = 0;
        for (Entry entry = first; entry != null; entry = first) {
            freed += entry.allocated();
            unlink(entry);
        }
        ledger.charge(holder, -freed);
    }

    private void unlink(Entry head) {
        first = head.next;
        last = first == null ? null : last;
        openFiles -= head instanceof FileRange ? 1 : 0;
        head.release();
    }
}
