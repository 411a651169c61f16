package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The conformance suite, and what Tickloop's own queues promise about memory besides. They get it from this module's
 * test jar.
 *
 * @param <Q> the type of the queue
 */
public abstract class TimerQueueMemoryChecks<Q extends TimerQueue<TimerNode>> extends TimerQueueConformance {
    private static final int MILLION = 1_000_000;
    private static final int OPERATIONS = 50_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final SplittableRandom random = new SplittableRandom(4);
    private long now = 1L << 53;
    private long order;

    @Override
    protected abstract Q createQueue();

    /** Returns how many nodes the queue has room for. */
    protected abstract int capacity(Q queue);

    /** Adds a node in the way that the queue is made for. */
    protected void schedule(Q queue, TimerNode node, long time, long addOrder) {
        queue.add(node, time + random.nextInt(1_000_000_000), addOrder);
    }

    @Test
    public void addsAgainWithoutAllocating() {
        Q queue = createQueue();
        TimerNode[] nodes = fill(queue, 5_000);
        assertAllocatesNothingOnceWarm(() -> add(queue, nodes[random.nextInt(nodes.length)]));
    }

    @Test
    public void expiresAndAddsAgainWithoutAllocating() {
        Q queue = createQueue();
        fill(queue, 5_000);
        assertAllocatesNothingOnceWarm(() -> {
            now = Math.max(now, queue.nextDeadline());
            TimerNode due = queue.poll(now);
            if (due != null) {
                add(queue, due);
            }
        });
    }

    @Test
    public void addsAndRemovesOneWithoutAllocatingAtAnySize() {
        TimerNode extra = new TimerNode();
        for (int size : new int[] {0, 1, 32, 1_015, 16_375, 16_384, 32_759, 32_768}) {
            Q queue = createQueue();
            fill(queue, size);
            assertAllocatesNothingOnceWarm(() -> {
                add(queue, extra);
                queue.remove(extra);
            });
        }
    }

    @Test
    public void expiresASingleTimerWithoutAllocating() {
        Q queue = createQueue();
        TimerNode node = new TimerNode();
        assertAllocatesNothingOnceWarm(() -> {
            add(queue, node);
            now += 2_000_000_000L;
            queue.poll(now);
        });
        assertEquals(0, queue.size());
    }

    @Test
    public void drainsAMillionCheaplyAndGivesTheRoomBack() {
        Q queue = createQueue();
        fill(queue, MILLION);
        assertTrue(capacity(queue) >= MILLION && capacity(queue) <= 1.05 * MILLION, "room for " + capacity(queue));
        long bytes = bytesAllocated(MILLION, () -> queue.poll(Long.MAX_VALUE));
        assertEquals(0, queue.size());
        assertTrue(bytes < 0.6 * MILLION, bytes + " bytes");
        assertTrue(capacity(queue) < 17_000, "room for " + capacity(queue));
    }

    @Test
    public void givesTheRoomBackAfterRemovals() {
        Q queue = createQueue();
        Stream.of(fill(queue, 200_000)).skip(100).forEach(queue::remove);
        assertEquals(100, queue.size());
        assertTrue(capacity(queue) < 17_000, "room for " + capacity(queue));
    }

    @Test
    public void givesTheRoomBackWhenTheSurvivorsAreScattered() {
        Q queue = createQueue();
        List<TimerNode> nodes = Arrays.asList(fill(queue, 200_000));
        Collections.shuffle(nodes, new Random(7));
        nodes.stream().skip(100).forEach(queue::remove);
        assertTrue(capacity(queue) < 17_000, "room for " + capacity(queue));
        Set<TimerNode> polled = new HashSet<>();
        while (queue.size() > 0) {
            polled.add(queue.poll(Long.MAX_VALUE));
        }
        assertEquals(Set.copyOf(nodes.subList(0, 100)), polled);
    }

    /** What allocates nothing cannot run out of memory. The best of three rounds counts, as elsewhere. */
    @Test
    public void shrinksWithoutAllocating() {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 3; round++) {
            Q queue = createQueue();
            Iterator<TimerNode> nodes = List.of(fill(queue, 2 * OPERATIONS)).iterator();
            Runnable takeOut = () -> {
                queue.remove(nodes.next());
                if (queue.prepare(Long.MAX_VALUE)) {
                    queue.poll(Long.MAX_VALUE);
                }
            };
            least = Math.min(least, bytesAllocated(2 * OPERATIONS, takeOut));
            assertTrue(capacity(queue) < 17_000, "room for " + capacity(queue));
        }
        assertEquals(0, least, "bytes allocated");
    }

    @Test
    public void hasNothingToPrepareWhileSmall() {
        for (int spread : new int[] {1, 1_000_000_000}) {
            Q queue = createQueue();
            for (int index = 0; index < 20_000; index++) {
                queue.add(new TimerNode(), random.nextInt(spread), random.nextLong());
            }
            while (queue.size() > 0) {
                assertTrue(queue.prepare(Long.MAX_VALUE));
                queue.poll(Long.MAX_VALUE);
            }
        }
    }

    /** The best of three rounds counts, since the JVM may allocate on this thread when it compiles or deoptimises. */
    protected static void assertAllocatesNothingOnceWarm(Runnable operation) {
        bytesAllocated(OPERATIONS, operation);
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 3; round++) {
            least = Math.min(least, bytesAllocated(OPERATIONS, operation));
        }
        assertEquals(0, least, "bytes allocated");
    }

    private static long bytesAllocated(int repeats, Runnable operation) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int repeat = 0; repeat < repeats; repeat++) {
            operation.run();
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private TimerNode[] fill(Q queue, int count) {
        TimerNode[] nodes = new TimerNode[count];
        for (int index = 0; index < count; index++) {
            nodes[index] = new TimerNode();
            add(queue, nodes[index]);
        }
        return nodes;
    }

    private void add(Q queue, TimerNode node) {
        schedule(queue, node, now, order++);
    }
}
