package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * The nodes that were added with deadlines after the cursor. Adding, cancelling and taking the first take amortised
 * O(1), and allocate nothing within the capacity. Nodes come out by deadline, then order. It is not thread-safe.
 *
 * <p>An entry passes through up to three stages, and all entries of a later stage come before those of an earlier one:
 *
 * <ol>
 *   <li>the buckets by deadline;
 *   <li>the buckets by order, if its deadline is due and shared by too many to sort in the run;
 *   <li>the run.
 * </ol>
 *
 * <p>A cancel leaves the entry behind, to be dropped when it next moves or by a sweep. There are a sixth more handles
 * than the capacity, so that sweeps are rare enough to cost O(1) for each cancel.
 */
final class Schedule {
    private static final int SPARE_HANDLE_DIVISOR = 6;

    /** A lap of the handles ends with a sweep if more than one in so many is cancelled. */
    private static final int SWEEP_DIVISOR = 16;

    /** The buckets, and the two stacks that a rewind holds outside them. */
    private static final int STACK_COUNT = 2 * Buckets.COUNT + 2;

    private final NodeTable table = new NodeTable();
    private final EntryStacks stacks = new EntryStacks();
    private final Buckets byDeadline = new Buckets(stacks, table);
    private final Buckets byOrder = new Buckets(stacks, table);
    private final Run run = new Run(table);

    /** The deadline of every entry in {@link #byOrder}. */
    private long tiedDeadline;

    // Fields, so that using them allocates nothing.
    private final EntrySink tiesToRun = (order, handle) -> run.accept(tiedDeadline, handle);
    private final EntrySink tiesToBuckets = (order, handle) -> byDeadline.add(tiedDeadline, handle);
    private final EntrySink toBuckets = byDeadline::add;
    private int capacity;

    Schedule(int capacity) {
        grow(capacity);
    }

    int size() {
        return table.liveCount();
    }

    int capacity() {
        return capacity;
    }

    void grow(int newCapacity) {
        int handles = NodeTable.lengthFor(newCapacity + newCapacity / SPARE_HANDLE_DIVISOR);
        stacks.reserve(handles, STACK_COUNT);
        table.reserve(handles);
        capacity = newCapacity;
    }

    /** Returns a schedule of the given capacity that has taken over all nodes, which leaves this one useless. */
    Schedule moveTo(int newCapacity) {
        Schedule target = new Schedule(newCapacity);
        forEachEntry((deadline, handle) -> {
            if (!table.isCancelled(handle)) {
                target.add(table.node(handle), deadline);
            }
        });
        return target;
    }

    boolean accepts(long deadline) {
        return deadline > byDeadline.cursor();
    }

    /** Makes it accept earlier deadlines. It takes O(n). */
    void rewind() {
        byDeadline.rewind();
        run.forEach(toBuckets);
        run.clear();
        while (byOrder.findGroup(Long.MAX_VALUE)) {
            byOrder.takeGroup(Long.MAX_VALUE, tiesToBuckets);
        }
    }

    /** Adds a node that is in no queue, within the capacity, with a deadline that it accepts. */
    void add(TimerNode node, long deadline) {
        int handle = table.tryClaim(node);
        if (handle == NodeTable.NO_HANDLE) {
            sweepIfWorthwhile();
            handle = table.tryClaim(node);
        }
        byDeadline.add(deadline, handle);
    }

    void cancel(TimerNode node) {
        table.cancel(node);
    }

    /** Tells whether the first node is due. If so, the methods that follow may be used on it. */
    boolean isFirstDue(long now) {
        if (!run.skipToLive()) {
            refill(now);
        }
        return !run.isEmpty() && run.firstDeadline() <= now;
    }

    long firstDeadline() {
        return run.firstDeadline();
    }

    long firstOrder() {
        return run.firstOrder();
    }

    TimerNode takeFirst() {
        return table.take(run.takeFirst());
    }

    /** After {@link #isFirstDue} has said no, returns a lower bound of the deadlines that is later than its time. */
    long lowerBound() {
        return run.isEmpty() ? byDeadline.lowerBound() : run.firstDeadline();
    }

    void forEach(Consumer<TimerNode> action) {
        table.forEach(action);
    }

    private void refill(long now) {
        run.clear();
        while (run.hasRoomForGroup()) {
            if (byOrder.findGroup(Long.MAX_VALUE)) {
                byOrder.takeGroup(Long.MAX_VALUE, tiesToRun);
            } else if (!byDeadline.findGroup(now)) {
                break;
            } else if (byDeadline.isGroupCrowded()) {
                fileByOrder(byDeadline.detachGroup());
            } else {
                byDeadline.takeGroup(now, run);
            }
        }
        run.sort();
    }

    private void fileByOrder(int ties) {
        tiedDeadline = stacks.key(ties);
        byOrder.rewind();
        for (int stack = ties; stack != EntryStacks.EMPTY; ) {
            int handle = stacks.handle(stack);
            stack = stacks.pop(stack);
            if (!table.releaseIfCancelled(handle)) {
                byOrder.add(table.node(handle).order(), handle);
            }
        }
    }

    private void sweepIfWorthwhile() {
        if (table.cancelledCount() > table.length() / SWEEP_DIVISOR) {
            byDeadline.sweep();
            byOrder.sweep();
            run.sweep();
        }
    }

    private void forEachEntry(EntrySink sink) {
        forEachDueEntry(sink);
        byDeadline.forEach(sink);
    }

    /** Shows the entries of the last two stages, with their deadlines. */
    private void forEachDueEntry(EntrySink sink) {
        run.forEach(sink);
        byOrder.forEach((order, handle) -> sink.accept(tiedDeadline, handle));
    }

    /** For tests: throws if the structure is broken, or a live entry is earlier than the bound. */
    void checkInvariants(long bound) {
        check(byDeadline.isConsistent() && byOrder.isConsistent(), "each entry is in its bucket");
        forEachDueEntry((deadline, handle) -> check(!accepts(deadline), "the later stages are not after the cursor"));
        BitSet seen = new BitSet();
        forEachEntry((deadline, handle) -> {
            check(!seen.get(handle) && !table.isFree(handle), "each entry has a handle of its own");
            seen.set(handle);
            if (!table.isCancelled(handle)) {
                check(NodeTable.handleOf(table.node(handle)) == handle, "a node leads to its handle");
                check(bound <= deadline, "the next deadline is a lower bound");
            }
        });
        check(seen.cardinality() == size() + table.cancelledCount(), "each taken handle has an entry");
        check(size() <= capacity, "the nodes are within the capacity");
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
