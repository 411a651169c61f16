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

    /** How far the memory has risen since the budget was last checked, or since its lowest point after that. */
    private long growth;

    private volatile boolean checkDue;

    private static final class Holding {
        long bytes;
        long progressAt;
        long movedSince;
    }

    /** A holding, as it was when the budget was checked. */
    record Line(Ledger ledger, Holder holder, long bytes, long progressAt) {}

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

    /** Notes that a connection has sent or received bytes. */
    public synchronized void noteProgress(Holder holder, long bytes) {
        Holding holding = holdings.get(holder);
        if (holding != null) {
            holding.movedSince += bytes;
            if (holding.movedSince >= LEAST_PROGRESS) {
                holding.movedSince = 0;
                holding.progressAt = holder.now();
            }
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
        growth = Math.max(0, growth + bytes);
        if (growth > budget.step) {
            growth = 0;
            checkDue = true;
        }
    }

    /** Closes connections if memory has grown past the budget. The caller must hold no connection's lock. */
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
        holdings.forEach((holder, holding) -> lines.add(new Line(this, holder, holding.bytes, holding.progressAt)));
    }
}
