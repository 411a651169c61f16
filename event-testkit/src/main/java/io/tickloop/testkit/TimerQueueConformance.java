package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.TimerQueueWalk.Action;
import io.tickloop.testkit.TimerQueueWalk.Step;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The contract of {@link TimerQueue} as JUnit tests. They take a few seconds, run in any order, and each uses its own
 * queues on one thread, with its own time-out. Extend it:
 *
 * <pre>{@code
 * class MyQueueTest extends TimerQueueConformance {
 *     protected TimerQueue<TimerNode> createQueue() {
 *         return new MyQueue<>();
 *     }
 * }
 * }</pre>
 *
 * <p>Most tests go through a model, which compares each result, the size, the next deadline and the node's own state
 * with those of a sorted list. One test needs {@link System#gc} to collect.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class TimerQueueConformance {
    private static final long MIN = Long.MIN_VALUE;
    private static final long MAX = Long.MAX_VALUE;
    private static final long[] EXTREMES = {MIN, MIN + 1, -(1L << 32), -1, 0, 1, 1L << 53, MAX - 1, MAX};

    /** Enough for a wheel that takes one step for each of its levels. */
    private static final int FEW_STEPS = 16;

    /** Enough for a queue that prepares in steps to need several. */
    private static final int MANY = 30_000;

    /** For subclasses. */
    protected TimerQueueConformance() {}

    /** {@return a new, empty queue; for a wrapper, one that is wrapped around any queue that stands alone} */
    protected abstract TimerQueue<TimerNode> createQueue();

    /** An empty queue has no nodes and no deadline, and a new node is not in it. */
    @Test
    public void startsEmpty() {
        TimerQueue<TimerNode> queue = createQueue();
        TimerNode node = new TimerNode();
        assertEquals(0, queue.size());
        assertEquals(TimerQueue.NEVER, queue.nextDeadline());
        assertNull(queue.poll(MIN));
        assertNull(queue.poll(MAX));
        assertFalse(queue.remove(node));
        assertEquals(TimerNode.NO_SLOT, node.slot());
        model(queue).compareContents();
    }

    /** A node is due at its deadline and not a nanosecond before, wherever in the range of {@code long} that is. */
    @Test
    public void expiresExactlyAtTheDeadline() {
        for (long deadline : EXTREMES) {
            TimerQueueModel model = model(createQueue());
            model.add(new TimerNode(), deadline, 0);
            if (deadline != MIN) {
                assertFalse(model.poll(MIN));
                assertFalse(model.poll(deadline - 1));
            }
            assertTrue(model.poll(deadline));
            assertFalse(model.poll(deadline));
        }
    }

    /** Deadlines, and then orders, compare as signed numbers with no wrap-around. */
    @Test
    public void comparesAsSignedNumbers() {
        TimerQueueModel model = model(createQueue());
        for (int index = EXTREMES.length - 1; index >= 0; index--) {
            for (long order : EXTREMES) {
                model.add(new TimerNode(), EXTREMES[index], ~order);
                model.addCommon(new TimerNode(), EXTREMES[index], order, order);
            }
        }
        for (long now : EXTREMES) {
            model.pollAll(now);
        }
    }

    /** Equal deadlines come out by order, however many they are and however the orders arrive. */
    @Test
    public void breaksTiesByOrder() {
        SplittableRandom random = new SplittableRandom(1);
        for (int count : new int[] {2, 20, 5_000}) {
            TimerQueueModel model = model(createQueue());
            for (int index = 0; index < count; index++) {
                model.add(new TimerNode(), 1, index);
                model.add(new TimerNode(), 2, -index);
                model.add(new TimerNode(), 3, random.nextLong());
                model.add(new TimerNode(), 4, 0);
            }
            model.pollAll(4);
        }
    }

    /** A node that is added while its equals are expiring takes its place among those that are left. */
    @Test
    public void placesLateArrivalsAmongTies() {
        TimerQueueModel model = model(createQueue());
        for (int order = 0; order < 3_000; order++) {
            model.add(new TimerNode(), 7, 2L * order);
        }
        for (int order = 3_000; order > 0; order--) {
            assertTrue(model.poll(7));
            model.add(new TimerNode(), 7, 2L * order - 1);
            model.add(new TimerNode(), 7, 2L * order + 1);
        }
        model.pollAll(7);
    }

    /** Adding a node that is in the queue moves it: later, earlier, or only in order. */
    @Test
    public void movesANodeThatIsAddedAgain() {
        TimerQueueModel model = model(createQueue());
        TimerNode[] nodes = nodes(4);
        for (int index = 0; index < nodes.length; index++) {
            model.add(nodes[index], 100, index);
        }
        model.add(nodes[0], 1_000_000, 4);
        model.add(nodes[3], 5, 5);
        model.add(nodes[1], 100, 6);
        model.pollAll(100);
        assertTrue(model.poll(1_000_000));
    }

    /** A removed node does not expire, keeps its order, and can go into another queue. */
    @Test
    public void removesANodeOnce() {
        TimerQueue<TimerNode> queue = createQueue();
        TimerNode node = new TimerNode();
        queue.add(node, 10, 42);
        assertTrue(queue.remove(node));
        assertFalse(queue.remove(node));
        assertEquals(TimerNode.NO_SLOT, node.slot());
        assertEquals(42, node.order());
        assertEquals(TimerQueue.NEVER, queue.nextDeadline());

        TimerQueue<TimerNode> other = createQueue();
        other.add(node, 20, 0);
        assertNull(queue.poll(MAX));
        assertSame(node, other.poll(20));
    }

    /** A plain add gives a positive slot, which leaves the negative ones to a wrapper. */
    @Test
    public void givesPositiveSlotsToPlainAdds() {
        TimerQueue<TimerNode> queue = createQueue();
        assertNull(queue.poll(0));
        for (long deadline : EXTREMES) {
            TimerNode node = new TimerNode();
            queue.add(node, deadline, 0);
            assertTrue(node.slot() > 0, () -> "the slot is " + node.slot());
        }
    }

    /** Both a deadline and the time of a poll may be before the time of an earlier poll. */
    @Test
    public void letsTimeGoBack() {
        TimerQueueModel model = model(createQueue());
        for (int index = 0; index < 500; index++) {
            model.add(new TimerNode(), 1_000_000 + index / 200, index);
        }
        assertTrue(model.poll(2_000_000));
        assertFalse(model.poll(999_999));
        for (int index = 0; index < 5_000; index++) {
            model.add(new TimerNode(), 1_000_100 - 7 * index, index);
        }
        assertFalse(model.poll(0));
        model.pollAll(990_000);
        model.pollAll(2_000_000);
    }

    /** The next deadline is never after the first, and is after a poll that found nothing. */
    @Test
    public void boundsTheFirstDeadlineFromBelow() {
        TimerQueue<TimerNode> queue = createQueue();
        queue.add(new TimerNode(), 1_000_003, 0);
        assertTrue(queue.nextDeadline() <= 1_000_003);
        assertNull(queue.poll(1_000_002));
        assertEquals(1_000_003, queue.nextDeadline());
        queue.add(new TimerNode(), -5, 1);
        assertTrue(queue.nextDeadline() <= -5);
    }

    /** Polling at each next deadline reaches a far node in a few steps, even past many removed ones. */
    @Test
    public void reachesAFarDeadlineInAFewSteps() {
        for (long start : new long[] {MIN, 0, 1L << 53}) {
            for (long distance : new long[] {1_000_003, 2_592_000_000_000_123L, MAX - (1L << 53)}) {
                assertReachedInAFewSteps(start, distance, 0);
                assertReachedInAFewSteps(start, distance, 1_000);
            }
        }
    }

    /** Preparing comes to an end and keeps the order, when many nodes with equal or spread deadlines are all due. */
    @Test
    public void preparesManyDueNodes() {
        for (long spacing : new long[] {0, 1_000_003}) {
            TimerQueueModel model = model(createQueue());
            assertFalse(model.prepareAndPoll(MAX));
            for (int index = MANY; index > 0; index--) {
                model.add(new TimerNode(), spacing * index, index);
            }
            for (int index = 0; index < MANY; index++) {
                assertTrue(model.prepareAndPoll(MAX));
            }
        }
    }

    /** Between two steps of preparing, nodes may be added, moved, removed and polled, and time may go back. */
    @Test
    public void allowsChangesWhilePreparing() {
        SplittableRandom random = new SplittableRandom(5);
        for (int spread : new int[] {1, 1_000_000}) {
            TimerQueueModel model = model(createQueue());
            TimerNode[] nodes = nodes(MANY);
            for (int index = 0; index < MANY; index++) {
                model.add(nodes[index], random.nextInt(spread), index);
            }
            for (int step = 0; step < 2_000; step++) {
                model.prepare(random.nextInt(-spread, spread));
                model.remove(nodes[random.nextInt(MANY)]);
                model.add(nodes[random.nextInt(MANY)], random.nextInt(-spread, 2 * spread), random.nextInt(MANY));
                model.poll(step < 1_000 ? -1 : 0);
            }
            model.compareContents();
            model.pollAll(MAX);
        }
    }

    /** A next deadline that is early for the sake of preparing costs few steps, whether the caller prepares or not. */
    @Test
    public void reachesManyFarNodesInAFewSteps() {
        for (boolean prepares : new boolean[] {false, true}) {
            TimerQueueModel model = model(createQueue());
            for (int index = MANY; index > 0; index--) {
                model.add(new TimerNode(), (1L << 53) + index, index);
            }
            boolean found = false;
            for (int step = 0; step < FEW_STEPS && !found; step++) {
                found = prepares ? model.prepareAndPoll(model.nextDeadline()) : model.poll(model.nextDeadline());
            }
            assertTrue(found, "a node within " + FEW_STEPS + " steps");
        }
    }

    /** Common and plain adds share one order, and a duration only names a group. */
    @Test
    public void keepsOneOrderAcrossCommonDurations() {
        TimerQueueModel model = model(createQueue());
        model.addCommon(new TimerNode(), 25, 0, 10);
        model.addCommon(new TimerNode(), 35, 3, 10);
        model.addCommon(new TimerNode(), 30, 1, 20);
        model.add(new TimerNode(), 35, 4);
        model.addCommon(new TimerNode(), 35, 5, 20);
        model.addCommon(new TimerNode(), 35, 2, 10);
        model.addCommon(new TimerNode(), 5, 6, 10);
        model.compareContents();
        model.pollAll(29);
        model.pollAll(35);
    }

    /** Any node of a group can move within it, to another, out of it and back, or be removed. */
    @Test
    public void movesAndRemovesCommonNodes() {
        for (int chosen = 0; chosen < 3; chosen++) {
            TimerQueueModel model = model(createQueue());
            TimerNode[] nodes = nodes(3);
            for (int index = 0; index < nodes.length; index++) {
                model.addCommon(nodes[index], 10 + index, index, 10);
            }
            model.addCommon(nodes[chosen], 20, 3, 10);
            model.addCommon(nodes[chosen], 15, 4, 5);
            model.add(nodes[chosen], 1, 5);
            model.addCommon(nodes[chosen], 30, 6, 10);
            model.remove(nodes[(chosen + 1) % 3]);
            model.compareContents();
            model.pollAll(29);
            assertTrue(model.poll(30));
        }
    }

    /** A node that has been removed or polled can be collected, while the queue and its other nodes live on. */
    @Test
    public void keepsNoReferenceToANodeThatLeft() {
        TimerQueue<TimerNode> queue = createQueue();
        List<WeakReference<TimerNode>> gone = addAndTakeOut(queue);
        for (int attempt = 0; attempt < 5 && !gone.isEmpty(); attempt++) {
            System.gc();
            gone.removeIf(reference -> reference.refersTo(null));
        }
        assertEquals(0, gone.size(), "nodes that are still reachable");
        assertEquals(600 - 100 - 166, queue.size(), "nodes that stayed");
    }

    /** The order survives growing to tens of thousands of nodes, losing nearly all, and growing again. */
    @Test
    public void growsAndShrinks() {
        TimerQueueModel model = model(createQueue());
        SplittableRandom random = new SplittableRandom(2);
        TimerNode[] nodes = nodes(40_000);
        for (int round = 0; round < 2; round++) {
            for (int index = 0; index < nodes.length; index += 2) {
                model.add(nodes[index], random.nextInt(1_000_000), index);
                model.addCommon(nodes[index + 1], 25L * index, index + 1, index % 50);
            }
            assertTrue(model.poll(500_000));
            for (TimerNode node : nodes) {
                if (random.nextInt(round == 0 ? 1_000 : 2) != 0) {
                    model.remove(node);
                }
            }
            model.compareContents();
        }
        model.pollAll(1_000_000);
    }

    /** Seeded random runs of every operation agree with a sorted list, from each extreme of the clock. */
    @Test
    public void agreesWithASortedList() {
        SplittableRandom random = new SplittableRandom(3);
        Action[] actions = Action.values();
        for (long origin : EXTREMES) {
            for (int scales : new int[] {4, 24, 64}) {
                TimerQueueWalk walk = new TimerQueueWalk(model(createQueue()), 1 + random.nextInt(2_000), origin);
                for (int step = 0; step < 200; step++) {
                    Action action = actions[random.nextInt(actions.length)];
                    walk.take(new Step(action, 1 << random.nextInt(9), random.nextInt(scales), random.nextLong()));
                }
                walk.finish();
            }
        }
    }

    private void assertReachedInAFewSteps(long start, long distance, int decoyCount) {
        TimerQueue<TimerNode> queue = createQueue();
        TimerQueueModel model = model(queue);
        model.add(new TimerNode(), start + distance, 0);
        TimerNode[] decoys = nodes(decoyCount);
        for (int index = 0; index < decoyCount; index++) {
            long delay = 1 + distance / decoyCount * index;
            model.add(decoys[index], start + delay, 0);
        }
        model.poll(start);
        Stream.of(decoys).forEach(model::remove);
        for (int step = 0; step < FEW_STEPS && queue.size() > 0; step++) {
            model.poll(queue.nextDeadline());
        }
        assertEquals(0, queue.size(), () -> "nodes left after " + FEW_STEPS + " steps over " + distance + " ns");
    }

    /** A method of its own, so that no local variable still holds a node afterwards. */
    private static List<WeakReference<TimerNode>> addAndTakeOut(TimerQueue<TimerNode> queue) {
        TimerNode[] nodes = nodes(600);
        for (int index = 0; index < nodes.length; index += 2) {
            queue.add(nodes[index], index, index);
            queue.addCommon(nodes[index + 1], index, index + 1, index % 3);
        }
        for (int polls = 0; polls < 100; polls++) {
            queue.poll(300);
        }
        for (int index = 0; index < nodes.length; index += 3) {
            queue.remove(nodes[index]);
        }
        List<WeakReference<TimerNode>> gone = new ArrayList<>();
        Stream.of(nodes).filter(node -> !node.isQueued()).forEach(node -> gone.add(new WeakReference<>(node)));
        assertEquals(100 + 166, gone.size(), "nodes that were polled or removed");
        return gone;
    }

    private static TimerQueueModel model(TimerQueue<TimerNode> queue) {
        return new TimerQueueModel(queue, () -> {});
    }

    private static TimerNode[] nodes(int count) {
        return Stream.generate(TimerNode::new).limit(count).toArray(TimerNode[]::new);
    }
}
