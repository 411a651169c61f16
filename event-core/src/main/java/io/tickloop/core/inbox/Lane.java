package io.tickloop.core.inbox;

import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * One of the {@link Inbox}'s JCTools MPSC queues. Any thread offers, and the thread that owns the loop takes. Entries
 * are numbered from zero, so {@link #offered} and {@link #taken} name positions in it.
 *
 * <p>An offer claims a slot and then stores into it. A producer that is descheduled in between leaves a <em>hole</em>,
 * which the loop cannot get past until that producer goes on.
 *
 * <p>An offer allocates when a chunk is full. If the heap is full too, an entry whose change other threads can already
 * see is kept in an <em>overflow</em> array instead. Each later call first moves the overflow entries to the queue, so
 * it is that call which throws, before it has changed anything.
 */
public final class Lane {
    /** One for each thread that is in the middle of a call when the heap runs out. */
    private static final int OVERFLOW_ENTRIES = 256;

    private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(200);

    // The queues outside the "atomic" package use sun.misc.Unsafe, which the JVM warns about.
    private final MpscUnboundedAtomicArrayQueue<Object> queue;

    /** Guarded by its own monitor. It never grows. */
    private final ArrayDeque<Object> overflow = new ArrayDeque<>(OVERFLOW_ENTRIES);

    private final int chunk;
    private volatile boolean hasOverflow;
    private volatile long wakeAtPosition;

    Lane(int chunk) {
        this.chunk = chunk;
        this.queue = new MpscUnboundedAtomicArrayQueue<>(chunk);
    }

    // ---- Any thread.

    /** Offers an entry, or throws {@link OutOfMemoryError} and changes nothing. */
    public void offer(Object entry) {
        queue.offer(entry);
        // An offer ends in a mere release store, which the producer's read of the alarm could overtake.
        VarHandle.fullFence();
    }

    /** Offers an entry without fail. If even the overflow array is full, it waits until there is room. */
    void offerOrKeep(Object entry) {
        while (true) {
            try {
                offer(entry);
                return;
            } catch (OutOfMemoryError heapIsFull) {
                if (keep(entry)) {
                    return;
                }
                LockSupport.parkNanos(this, PAUSE);
            }
        }
    }

    private boolean keep(Object entry) {
        synchronized (overflow) {
            hasOverflow = true;
            return overflow.size() < OVERFLOW_ENTRIES && overflow.add(entry);
        }
    }

    public boolean hasOverflow() {
        return hasOverflow;
    }

    /** Moves any overflow entries to the queue, or throws {@link OutOfMemoryError}. */
    public void flushOverflow() {
        if (hasOverflow) {
            synchronized (overflow) {
                while (!overflow.isEmpty()) {
                    offer(overflow.getFirst());
                    overflow.removeFirst();
                }
                hasOverflow = false;
            }
        }
    }

    public long offered() {
        return queue.currentProducerIndex();
    }

    /** Whether so much waits that the loop should wake, even if none of it is urgent. */
    public boolean isPilingUp() {
        return hasOverflow || offered() >= wakeAtPosition;
    }

    int size() {
        return queue.size();
    }

    // ---- The loop's thread.

    public long taken() {
        return queue.currentConsumerIndex();
    }

    public boolean isEmpty() {
        return !hasOverflow && taken() == offered();
    }

    /** Whether {@link #peek} would find an entry. */
    public boolean hasNext() {
        return peek() != null;
    }

    /** The next entry, or null if there is none or the loop has come to a hole. It stays until it is removed. */
    public @Nullable Object peek() {
        return queue.relaxedPeek();
    }

    /** Removes the entry that {@link #peek} has found. A step does this last, so that one which fails loses nothing. */
    public void remove() {
        queue.relaxedPoll();
    }

    /** Peeks at a lane that is not empty. It sleeps at a hole, where JCTools would spin. */
    public Object awaitNext() {
        boolean interrupted = false;
        Object entry = peek();
        while (entry == null) {
            interrupted |= Thread.interrupted(); // With the flag set, parking would spin.
            LockSupport.parkNanos(this, PAUSE);
            entry = peek();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return entry;
    }

    /** Asks to be woken for this many more entries, or for fewer, well before the queue would need another chunk. */
    void wakeAfter(int entries) {
        long position = taken() + Math.min(entries, chunk / 4);
        if (position != wakeAtPosition) {
            wakeAtPosition = position;
        }
    }

    /** Takes an entry from the overflow array, for a close that has no memory to move it with. */
    @Nullable
    public Object pollOverflow() {
        synchronized (overflow) {
            return overflow.poll();
        }
    }

    /** Lets go of the entries that can be reached. */
    void clear() {
        while (hasNext()) {
            remove();
        }
        synchronized (overflow) {
            overflow.clear();
            hasOverflow = false;
        }
    }
}
