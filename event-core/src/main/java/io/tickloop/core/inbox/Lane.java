package io.tickloop.core.inbox;

import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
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
 *
 * <p>JCTools allows one consumer at a time, so whoever consumes holds the {@link #lock}. That lets another thread
 * {@linkplain #forEachWaiting look through} the lane while the loop is stuck. JCTools' own iterator may miss entries,
 * so that thread takes them out of the queue and <em>sets them aside</em>, where the loop finds them first.
 */
public final class Lane {
    /** One for each thread that is in the middle of a call when the heap runs out. */
    private static final int OVERFLOW_ENTRIES = 256;

    private static final int ENTRIES_PER_LOCK = 1024;
    private static final Object ERASED = new Object();
    private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(200);

    /** The monitor that a consumer holds. The loop takes it once a step, and leaves it before any callback. */
    public final Object lock;

    // The queues outside the "atomic" package use sun.misc.Unsafe, which the JVM warns about.
    private final MpscUnboundedAtomicArrayQueue<Object> queue;

    /** Guarded by its own monitor. It never grows. */
    private final ArrayDeque<Object> overflow = new ArrayDeque<>(OVERFLOW_ENTRIES);

    private final int chunk;
    private volatile boolean hasOverflow;
    private volatile long wakeAtPosition;

    /** Entries that have left the queue and that the loop has yet to take, or null if there are none. */
    private volatile @Nullable SetAside setAside;

    private static final class SetAside {
        final ArrayList<@Nullable Object> entries = new ArrayList<>();

        /** The position of the list's first element. */
        final long start;

        /** How many of them the loop has taken. */
        int taken;

        SetAside(long start) {
            this.start = start;
        }
    }

    Lane(int chunk, Object lock) {
        this.lock = lock;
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
        long taken = taken();
        return (int) Math.min(offered() - taken, Integer.MAX_VALUE);
    }

    /**
     * Shows, under the lock, each entry that the loop has not taken, up to a position. It lets go of the lock now and
     * then, and while it waits at a hole. If it runs out of memory, no entry is lost.
     */
    void forEachWaiting(long end, Consumer<Object> action) {
        for (long position = taken(); position < end; ) {
            long reached = showSome(position, end, action);
            if (reached == position) {
                pause();
            }
            position = reached;
        }
    }

    private long showSome(long from, long end, Consumer<Object> action) {
        synchronized (lock) {
            long position = Math.max(from, taken());
            for (long last = Math.min(end, position + ENTRIES_PER_LOCK); position < last; position++) {
                Object entry = setAsideAt(position);
                if (entry == null) {
                    break;
                }
                action.accept(entry);
            }
            return position;
        }
    }

    /** The entry at a position, all before which have been taken or set aside. It is null at a hole. */
    private @Nullable Object setAsideAt(long position) {
        SetAside aside = setAside;
        if (aside != null && position < queue.currentConsumerIndex()) {
            return aside.entries.get((int) (position - aside.start));
        }
        Object entry = queue.relaxedPeek();
        if (entry != null) {
            aside = aside == null ? new SetAside(position) : aside;
            aside.entries.add(entry);
            setAside = aside; // Before the poll, for taken().
            queue.relaxedPoll();
        }
        return entry;
    }

    /**
     * Erases one occurrence of an entry before a position, and returns whether it has. The loop must be gone for good.
     */
    @SuppressWarnings("ReferenceEquality")
    boolean erase(Object entry, long before) {
        forEachWaiting(before, waiting -> {});
        synchronized (lock) {
            SetAside aside = setAside;
            for (int i = 0; aside != null && aside.start + i < before; i++) {
                if (aside.entries.get(i) == entry) {
                    aside.entries.set(i, ERASED);
                    return true;
                }
            }
            return false;
        }
    }

    // ---- The loop's thread.

    /** It needs no lock: an entry that another thread takes out of the queue has been set aside before. */
    public long taken() {
        long polled = queue.currentConsumerIndex();
        SetAside aside = setAside;
        return aside == null ? polled : aside.start + aside.taken;
    }

    public boolean isEmpty() {
        return !hasOverflow && taken() == offered();
    }

    /** Whether {@link #peek} would find an entry. */
    public boolean hasNext() {
        synchronized (lock) {
            return peek() != null;
        }
    }

    /** The next entry, or null if there is none or the loop has come to a hole. The caller holds the lock. */
    public @Nullable Object peek() {
        SetAside aside = setAside;
        return aside == null ? queue.relaxedPeek() : aside.entries.get(aside.taken);
    }

    /** Removes the entry that {@link #peek} has found. A step does this last, so that one which fails loses nothing. */
    public void remove() {
        SetAside aside = setAside;
        if (aside == null) {
            queue.relaxedPoll();
            return;
        }
        aside.entries.set(aside.taken, null);
        aside.taken++;
        if (aside.taken == aside.entries.size()) {
            setAside = null;
        }
    }

    /** Returns the next entry of a lane that is not empty. It sleeps at a hole, where JCTools would spin. */
    public Object awaitNext() {
        while (true) {
            synchronized (lock) {
                Object entry = peek();
                if (entry != null) {
                    return entry;
                }
            }
            pause();
        }
    }

    /** Removes the entry that {@link #awaitNext} has returned, and tells it so in the same step. */
    public void takeOut(Object entry) {
        synchronized (lock) {
            Tracked.leavesLane(entry);
            remove();
        }
    }

    private void pause() {
        boolean interrupted = Thread.interrupted(); // With the flag set, parking would spin.
        LockSupport.parkNanos(this, PAUSE);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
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
        synchronized (lock) {
            while (peek() != null) {
                remove();
            }
        }
        synchronized (overflow) {
            overflow.clear();
            hasOverflow = false;
        }
    }
}
