package io.tickloop.timer.wheel;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.timer.heap.TimerHeap;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timer wheel that sorts as late as it can, and so neither ticks nor rounds. An add drops a node into an
 * unsorted bucket. When a bucket's first deadline comes near, the bucket is split into a finer wheel, and so on until
 * the first one is small enough to sort. Most timers are cancelled before anything has sorted them.
 *
 * <p>Take a million timers, spread evenly from 10 s to 60 s. They all start in one bucket.
 *
 * <ol>
 *   <li>65 ms before the first is due, {@link #prepare} starts to split that bucket, 4,096 entries a call, into 47
 *       buckets of 2<sup>30</sup> ns (1.07 s), with about 21,000 timers each.
 *   <li>2.3 ms before each of those is due, it is split into buckets of 2<sup>25</sup> ns (34 ms), with about 670.
 *   <li>When the first timer of one of those is due, that bucket is split into buckets of 2<sup>20</sup> ns (1 ms),
 *       with about 21. A loop that is so late that most of the 670 are due sorts them at once instead.
 *   <li>When one of those is due, it is sorted, and polls hand out its timers at their exact deadlines.
 * </ol>
 *
 * <p>So each timer was moved three times and sorted among 21. One that is added meanwhile goes straight to the finest
 * bucket that covers its deadline. Had all deadlines been equal, the splits would have gone by order.
 *
 * <p>Adding, moving, removing and expiring a node take amortised O(1), and no call is long for a caller who prepares
 * each poll. Only an add allocates, before it changes anything. Nodes come out by deadline, equal deadlines by order.
 * It is not thread-safe.
 *
 * @param <N> the type of its nodes
 */
final class TimerWheel<N extends TimerNode> implements TimerQueue<N> {
    /*
     * The buckets are in the Schedule. A heap beside it takes the nodes of a small queue, for which it is faster and
     * smaller, and those that the schedule cannot take. A poll compares the first node of each.
     */

    /** Up to this size, a queue adds to the heap. */
    static final int SMALL_QUEUE = 256;

    /** Up to this size, no poll is long, so there is nothing to prepare. */
    private static final int MODEST_QUEUE = 20_480;

    // A latecomer belongs in the batch that is already sorted. The heap takes this many, or one for so many sorted
    // entries. With more, it is cheaper to sort the batch again.
    private static final int FEW_LATECOMERS = 32;
    private static final int SORTED_PER_LATECOMER = 5;

    /** A class loader allocates when it first meets a class, which must not happen in the middle of a change. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?>[] RESOLVED_EARLY = {
        Arrays.class, Integer.class, Long.class, Math.class, Objects.class, System.class
    };

    private final TimerHeap<N> heap = new TimerHeap<>();
    private final Schedule schedule = new Schedule();
    private final int smallQueue;

    TimerWheel() {
        this(SMALL_QUEUE);
    }

    /** For tests, which reach the schedule with fewer nodes. */
    TimerWheel(int smallQueue) {
        this.smallQueue = smallQueue;
    }

    @Override
    public void add(N node, long deadline, long order) {
        boolean usual = schedule.size() > smallQueue && schedule.accepts(deadline, order);
        if (usual && NodeTable.holds(node)) {
            schedule.move(node, deadline, order);
        } else if (usual && !node.isQueued() && schedule.hasRoomFor(size() + 1)) {
            schedule.add(node, deadline, order);
        } else {
            addAnywhere(node, deadline, order);
        }
    }

    @Override
    public boolean remove(N node) {
        if (!NodeTable.holds(node)) {
            return heap.remove(node);
        }
        schedule.cancel(node);
        return true;
    }

    @Override
    public boolean prepare(long now) {
        return schedule.size() <= MODEST_QUEUE || schedule.prepare(now, heap.nextDeadline());
    }

    @Override
    public @Nullable N poll(long now) {
        boolean fromSchedule = schedule.size() > 0 && schedule.isFirstDue(now) && isScheduleFirst();
        return fromSchedule ? cast(schedule.takeFirst()) : heap.poll(now);
    }

    @Override
    public long nextDeadline() {
        long first = Math.min(schedule.lowerBound(), heap.nextDeadline());
        return schedule.size() <= MODEST_QUEUE ? first : Math.min(first, schedule.earlyWakeTime());
    }

    @Override
    public int size() {
        return schedule.size() + heap.size();
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        schedule.forEach(node -> action.accept(cast(node)));
        heap.forEach(action);
    }

    int capacity() {
        return schedule.capacity();
    }

    int heapSize() {
        return heap.size();
    }

    int wheelsInUse() {
        return schedule.wheelsInUse();
    }

    /** It serves for any add. The two usual kinds have short paths of their own only for speed. */
    private void addAnywhere(N node, long deadline, long order) {
        int newSize = size() + (node.isQueued() ? 0 : 1);
        if (newSize <= smallQueue) {
            addToHeap(node, deadline, order);
            return;
        }
        // The room covers the heap's nodes too, so that no later add needs any unless the queue grows.
        schedule.reserve(Math.min(newSize, schedule.size() + SMALL_QUEUE + 1));
        if (schedule.accepts(deadline, order)) {
            addToSchedule(node, deadline, order);
        } else if (!schedule.isOpen() || heapHasRoomForLatecomer()) {
            addToHeap(node, deadline, order);
        } else {
            schedule.unsort();
            moveHeapToSchedule();
            addToSchedule(node, deadline, order);
        }
    }

    private boolean heapHasRoomForLatecomer() {
        return heap.size() < Math.max(FEW_LATECOMERS, schedule.sortedCount() / SORTED_PER_LATECOMER);
    }

    private void addToSchedule(N node, long deadline, long order) {
        remove(node);
        schedule.add(node, deadline, order);
    }

    private void addToHeap(N node, long deadline, long order) {
        if (NodeTable.holds(node)) {
            heap.ensureCapacity(heap.size() + 1);
            schedule.cancel(node);
        }
        heap.add(node, deadline, order);
    }

    private void moveHeapToSchedule() {
        for (int moved = 0; moved < SMALL_QUEUE && heap.size() > 0; moved++) {
            long deadline = heap.nextDeadline();
            N node = Objects.requireNonNull(heap.poll(deadline));
            schedule.add(node, deadline, node.order());
        }
    }

    private boolean isScheduleFirst() {
        if (heap.size() == 0) {
            return true;
        }
        if (schedule.firstDeadline() != heap.nextDeadline()) {
            return schedule.firstDeadline() < heap.nextDeadline();
        }
        return schedule.firstOrder() <= Objects.requireNonNull(heap.peek()).order();
    }

    @SuppressWarnings("unchecked") // Every node in the schedule came through add, which takes an N.
    private N cast(TimerNode node) {
        return (N) node;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        schedule.checkInvariants();
    }
}
