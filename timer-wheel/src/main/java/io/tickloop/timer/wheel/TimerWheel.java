package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.heap.TimerHeap;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timer wheel that rounds nothing. Adding, moving, removing and expiring a node take amortised O(1),
 * whatever its deadline; {@link #nextDeadline} and a poll before it read one field. Nodes come out by deadline, equal
 * deadlines by order. It is not thread-safe.
 *
 * <p>Nearly all nodes are in the {@link Schedule}, whose cursor follows the polls. A node that is added behind the
 * cursor waits in a heap instead. That heap is small unless time has gone back, and then the cursor is rewound.
 *
 * @param <N> the type of its nodes
 */
final class TimerWheel<N extends TimerNode> implements TimerQueue<N> {
    private static final int INITIAL_CAPACITY = 32;
    private static final int DOUBLING_LIMIT = 1 << 20;
    private static final int MAXIMUM_CAPACITY = 1 << 29;

    /** Room for this many nodes is kept, so that a modest wheel can fill and drain without allocating. */
    private static final int RETAINED_CAPACITY = 1 << 14;

    /** Shrinking this late, in one step, makes a drain allocate well under a byte for each node. */
    private static final int SHRINK_FACTOR = 128;

    /** A heap up to this size is about as fast as the wheel. */
    private static final int SMALL_HEAP = 1024;

    /** A rewind takes O(n), so it waits until a large heap has had one add for so many nodes of the schedule. */
    private static final int REWIND_DIVISOR = 8;

    private final TimerHeap<N> overdue = new TimerHeap<>();
    private Schedule schedule = new Schedule(INITIAL_CAPACITY);
    private int addsToLargeHeap;

    /** No node is due before this. */
    private long bound = NEVER;

    @Override
    public void add(N node, long deadline, long order) {
        if (schedule.accepts(deadline)) {
            addToSchedule(node, deadline, order);
        } else {
            addOverdue(node, deadline, order);
        }
        bound = Math.min(bound, deadline);
    }

    @Override
    public boolean remove(N node) {
        if (!node.isQueued()) {
            return false;
        }
        shrinkIfSparse();
        detach(node);
        resetBoundIfEmpty();
        return true;
    }

    @Override
    public @Nullable N poll(long now) {
        return now < bound ? null : pollPastBound(now);
    }

    @Override
    public long nextDeadline() {
        return bound;
    }

    @Override
    public int size() {
        return schedule.size() + overdue.size();
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        schedule.forEach(node -> action.accept(cast(node)));
        overdue.forEach(action);
    }

    int capacity() {
        return schedule.capacity();
    }

    int overdueCount() {
        return overdue.size();
    }

    private void addToSchedule(N node, long deadline, long order) {
        if (schedule.size() == schedule.capacity() && !NodeTable.holds(node)) {
            grow();
        }
        detach(node);
        node.setOrder(order);
        schedule.add(node, deadline);
    }

    private void addOverdue(N node, long deadline, long order) {
        overdue.ensureCapacity(overdue.size() + 1);
        if (NodeTable.holds(node)) {
            schedule.cancel(node);
        }
        overdue.add(node, deadline, order);
        if (overdue.size() > SMALL_HEAP) {
            addsToLargeHeap++;
            if (addsToLargeHeap > schedule.size() / REWIND_DIVISOR) {
                addsToLargeHeap = 0;
                schedule.rewind();
            }
        }
    }

    private void detach(N node) {
        if (NodeTable.holds(node)) {
            schedule.cancel(node);
        } else {
            overdue.remove(node);
        }
    }

    private @Nullable N pollPastBound(long now) {
        shrinkIfSparse();
        N first = schedule.isFirstDue(now) && isScheduleFirst() ? cast(schedule.takeFirst()) : overdue.poll(now);
        if (first == null) {
            bound = Math.min(schedule.lowerBound(), overdue.nextDeadline());
        } else {
            resetBoundIfEmpty();
        }
        return first;
    }

    private boolean isScheduleFirst() {
        if (overdue.size() == 0) {
            return true;
        }
        if (schedule.firstDeadline() != overdue.nextDeadline()) {
            return schedule.firstDeadline() < overdue.nextDeadline();
        }
        return schedule.firstOrder() <= Objects.requireNonNull(overdue.peek()).order();
    }

    private void resetBoundIfEmpty() {
        if (size() == 0) {
            bound = NEVER;
        }
    }

    /** The capacity doubles at first, then grows by a quarter, which bounds the slack of a large wheel. */
    private void grow() {
        int capacity = schedule.capacity();
        if (capacity >= MAXIMUM_CAPACITY) {
            throw new IllegalStateException("A timer wheel is full at " + capacity + " nodes");
        }
        schedule.grow(capacity + (capacity < DOUBLING_LIMIT ? capacity : capacity / 4));
    }

    /** Comes before a removal, so that running out of memory here loses no node. */
    private void shrinkIfSparse() {
        int capacity = schedule.capacity();
        if (capacity > RETAINED_CAPACITY && schedule.size() < capacity / SHRINK_FACTOR) {
            schedule = schedule.moveTo(Math.max(INITIAL_CAPACITY, 2 * Integer.highestOneBit(schedule.size())));
        }
    }

    @SuppressWarnings("unchecked") // Every node in the schedule came through add, which takes an N.
    private N cast(TimerNode node) {
        return (N) node;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        schedule.checkInvariants(bound);
    }
}
