package io.tickloop.net.buffer;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickloop.net.report.LimitPassed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A limit on the memory of many connections. From half full on it is <em>tight</em>, which makes each of them hold
 * less. When it is passed all the same, it closes some. It is thread-safe.
 *
 * <p>Each loop keeps its books in a {@link Ledger}. The ledgers are added up only when one of them has moved by a
 * {@link #step}, so the sum can pass the limit by a 64th unnoticed. Locks are taken in this order: this object's
 * monitor, that of the {@link InputLine}, a connection's lock, a ledger's monitor, that of the shared buffers.
 */
public final class Budget {
    private static final int LEDGERS = 2 * Runtime.getRuntime().availableProcessors();

    /** How long progress counts that is not the peer's reading, such as that of an upload. */
    private static final long MOVING_FOR = MILLISECONDS.toNanos(250);

    /** Added to each wait, so that among connections that have hardly waited, the largest goes first. */
    private static final long LEAST_WAIT = MILLISECONDS.toNanos(10);

    private static final Comparator<Candidate> FIRST_TO_GO =
            comparing(Candidate::conduct).thenComparingDouble(candidate -> -candidate.waste());

    public final long limit;
    final long step;

    private final Ledger[] ledgers = new Ledger[LEDGERS];
    private final SharedBuffers shared = new SharedBuffers();
    private final InputLine inputLine;

    /** Written under the monitor of {@link #shared}. */
    private volatile long sharedBytes;

    /** Written under the monitor. */
    private volatile boolean tight;

    /** The order in which connections go. */
    private enum Conduct {
        STALLED,
        /**
         * It has only just begun to hold, or has just moved bytes. A hoarder that is still filling up looks like this.
         */
        MOVING,
        /** It holds less than its high mark, or its peer is reading. */
        SMALL_OR_READ
    }

    /**
     * A connection that holds memory.
     *
     * @param waste the memory that closing it would free, times how long it has made no progress
     */
    private record Candidate(Ledger.Line line, long largestAllocation, Conduct conduct, double waste) {}

    public Budget(long limit) {
        this.limit = limit;
        this.step = limit / (64L * LEDGERS);
        Arrays.setAll(ledgers, unused -> new Ledger(this));
        // An input's memory can be half as large again as its bytes, which leaves an eighth for all short holdings.
        this.inputLine = new InputLine(this, limit / 4);
    }

    public boolean isTight() {
        return tight;
    }

    public InputLine inputLine() {
        return inputLine;
    }

    /** Returns the ledger of the loop with this number. Loops with consecutive numbers get different ones. */
    public Ledger ledger(int loopNumber) {
        return ledgers[Math.floorMod(loopNumber, LEDGERS)];
    }

    void share(ByteBuffer buffer) {
        synchronized (shared) {
            sharedBytes += shared.retain(buffer) ? buffer.capacity() : 0;
        }
    }

    void unshare(ByteBuffer buffer) {
        synchronized (shared) {
            sharedBytes -= shared.release(buffer) ? buffer.capacity() : 0;
        }
    }

    private long used() {
        long sum = sharedBytes;
        for (Ledger ledger : ledgers) {
            sum += ledger.held();
        }
        return sum;
    }

    void enforce() {
        if (used() > limit) {
            evictUntilItHolds();
        }
        if (shouldBeTight() != tight) {
            updateTightness();
        }
    }

    /** It eases a little below half, or each step up and down would wake all connections that wait. */
    private boolean shouldBeTight() {
        return used() >= limit / 2 - (tight ? limit / 16 : 0);
    }

    private synchronized void updateTightness() {
        tight = shouldBeTight();
        if (!tight) {
            inputLine.open();
        }
    }

    private synchronized void evictUntilItHolds() {
        List<Candidate> candidates = rank();
        // For each candidate, the write that does not count once those before it have gone.
        long[] exempt = new long[candidates.size() + 1];
        for (int i = candidates.size() - 1; i >= 0; i--) {
            exempt[i] = Math.max(exempt[i + 1], candidates.get(i).largestAllocation());
        }
        for (int i = 0; i < candidates.size() && used() - exempt[i] > limit; i++) {
            Ledger.Line line = candidates.get(i).line();
            line.holder()
                    .evict(new LimitPassed("The buffers of all connections passed the bufferBudget of " + limit
                            + " bytes, and this one was closed to make room"));
            line.ledger().writeOff(line.holder());
        }
    }

    private List<Candidate> rank() {
        List<Ledger.Line> lines = new ArrayList<>();
        for (Ledger ledger : ledgers) {
            ledger.listInto(lines);
        }
        List<Holder.Standing> standings =
                lines.stream().map(line -> line.holder().standing()).toList();
        long largest = 0;
        long secondLargest = 0;
        for (Holder.Standing standing : standings) {
            secondLargest = Math.max(secondLargest, Math.min(largest, standing.largestAllocation()));
            largest = Math.max(largest, standing.largestAllocation());
        }
        List<Candidate> candidates = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Ledger.Line line = lines.get(i);
            Holder.Standing standing = standings.get(i);
            // The largest write does not count, so removing it only passes that privilege on to the second largest.
            long uncounted = standing.largestAllocation() == largest ? largest - secondLargest : 0;
            long bytes = line.bytes() + standing.sharedMemory() - uncounted;
            long now = line.holder().now();
            long waited = now - line.progressAt();
            Conduct conduct = waited < MOVING_FOR ? Conduct.MOVING : Conduct.STALLED;
            if (bytes < standing.highMark() || now - line.readingUntil() < 0) {
                conduct = Conduct.SMALL_OR_READ;
            }
            double waste = (double) bytes * (waited + LEAST_WAIT);
            candidates.add(new Candidate(line, standing.largestAllocation(), conduct, waste));
        }
        candidates.sort(FIRST_TO_GO);
        return candidates;
    }
}
