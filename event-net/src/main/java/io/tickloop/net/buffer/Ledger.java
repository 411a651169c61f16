package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The part of a {@link Budget}'s books that covers the connections of one loop, so that loops do not contend. Only
 * connections that hold memory are listed. It is thread-safe, and its monitor may be taken under a connection's lock.
 */
public final class Ledger {
    /** Fewer bytes than this are no progress, or a peer could keep its place by dripping them. */
    private static final int LEAST_PROGRESS = 1024;

    private final Budget budget;
    private final IdentityHashMap<Holder, Holding> holdings = new IdentityHashMap<>(4);
    private final SharedBuffers shared = new SharedBuffers();

    /** The sum of the holdings. It is written under the monitor. */
    private volatile long held;

    /** How far the memory has risen or fallen since the budget was last checked. */
    private long drift;

    private volatile boolean checkDue;

    private static final class Holding {
        long bytes;

        /** The part of those that is unread input and TLS records. */
        long besideQueue;

        long progressAt;
        long movedSince;

        /** Until when its peer counts as reading. */
        long readingUntil;
    }

    /** A holding, as it was when the budget was checked. */
    record Line(Ledger ledger, Holder holder, long bytes, long progressAt, long readingUntil) {}

    Ledger(Budget budget) {
        this.budget = budget;
    }

    /** Notes that a connection has allocated memory or, if the amount is negative, freed some. */
    public void charge(Holder holder, long bytes) {
        if (bytes != 0) {
            change(holder, bytes);
        }
    }

    private synchronized void change(Holder holder, long bytes) {
        Holding holding = holdings.get(holder);
        if (holding == null) {
            if (bytes < 0) {
                return; // It has been written off.
            }
            holding = new Holding();
            holding.progressAt = holder.now();
            holding.readingUntil = holding.progressAt;
            holdings.put(holder, holding);
        }
        long change = Math.max(bytes, -holding.bytes);
        holding.bytes += change;
        held += change;
        if (holding.bytes == 0) {
            holdings.remove(holder);
        }
        grow(change);
    }

    /** Forgets all that a connection holds, since it is closing. */
    public void writeOff(Holder holder) {
        change(holder, -Long.MAX_VALUE);
    }

    /** Notes how much a connection holds beside its output queue, and how many bytes it has just received. */
    public synchronized void noteInput(Holder holder, long allocated, long received) {
        Holding before = holdings.get(holder);
        charge(holder, allocated - (before == null ? 0 : before.besideQueue));
        Holding holding = holdings.get(holder);
        if (holding != null) {
            holding.besideQueue = allocated;
            noteProgress(holder, holding, allocated > 0 ? received : 0);
        }
    }

    /** Notes that a connection has sent queued bytes, for which its peer counts as reading for so long. */
    public synchronized void noteSent(Holder holder, long bytes, long readingNanos) {
        Holding holding = holdings.get(holder);
        if (holding != null && bytes > 0) {
            noteProgress(holder, holding, bytes);
            long until = holder.now() + readingNanos;
            holding.readingUntil = until - holding.readingUntil > 0 ? until : holding.readingUntil;
        }
    }

    private static void noteProgress(Holder holder, Holding holding, long bytes) {
        holding.movedSince += bytes;
        if (holding.movedSince >= LEAST_PROGRESS) {
            holding.movedSince = 0;
            holding.progressAt = holder.now();
        }
    }

    synchronized void share(ByteBuffer buffer) {
        if (shared.retain(buffer)) {
            budget.share(buffer);
            grow(buffer.capacity());
        }
    }

    synchronized void unshare(ByteBuffer buffer) {
        if (shared.release(buffer)) {
            budget.unshare(buffer);
            grow(-buffer.capacity());
        }
    }

    private void grow(long bytes) {
        drift += bytes;
        if (Math.abs(drift) > budget.step) {
            drift = 0;
            checkDue = true;
        }
    }

    /**
     * Has the budget act on what has changed, which may close connections. The caller must hold no connection's lock.
     */
    public void enforce() {
        if (checkDue) {
            checkDue = false;
            budget.enforce();
        }
    }

    long held() {
        return held;
    }

    synchronized void listInto(List<Line> lines) {
        holdings.forEach((holder, holding) ->
                lines.add(new Line(this, holder, holding.bytes, holding.progressAt, holding.readingUntil)));
    }
}
