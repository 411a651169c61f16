package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Does each operation to a queue and to a sorted list, in O(n), and asserts that they agree. Nodes with the same
 * deadline and the same order may come out either way round. It is not thread-safe.
 */
final class TimerQueueModel {
    private record Entry(TimerNode node, long deadline, long order, long serial) {}

    /** Latest first, so that a poll takes from the cheap end of the list. */
    private static final Comparator<Entry> LATEST_FIRST = Comparator.comparingLong(Entry::deadline)
            .thenComparingLong(Entry::order)
            .thenComparingLong(Entry::serial)
            .reversed();

    /** Enough for a queue that moves one node a step, once for each bit of its deadline and its order. */
    private static final int STEPS_PER_ADD = 128;

    private final TimerQueue<TimerNode> queue;
    private final Runnable afterEachOperation;
    private final List<Entry> sorted = new ArrayList<>();
    private final Map<TimerNode, Entry> byNode = new HashMap<>();
    private long serial;

    TimerQueueModel(TimerQueue<TimerNode> queue, Runnable afterEachOperation) {
        this.queue = queue;
        this.afterEachOperation = afterEachOperation;
    }

    void add(TimerNode node, long deadline, long order) {
        queue.add(node, deadline, order);
        added(node, deadline, order);
    }

    void addCommon(TimerNode node, long deadline, long order, long duration) {
        queue.addCommon(node, deadline, order, duration);
        added(node, deadline, order);
    }

    void remove(TimerNode node) {
        assertEquals(forget(node), queue.remove(node), "remove tells whether the node was in the queue");
        assertFalse(node.isQueued(), "a removed node is in no queue");
        compare();
    }

    /** Returns whether a node was due. */
    boolean poll(long now) {
        TimerNode node = queue.poll(now);
        if (sorted.isEmpty() || first().deadline() > now) {
            assertNull(node, () -> "nothing is due at " + now);
            assertTrue(queue.nextDeadline() > now || now == Long.MAX_VALUE, "the next deadline is after an empty poll");
        } else {
            assertNotNull(node, () -> first() + " is due at " + now);
            assertIsFirst(Objects.requireNonNull(node));
        }
        compare();
        return node != null;
    }

    /** Takes one step, which changes nothing that a caller can see, and returns the queue's answer. */
    boolean prepare(long now) {
        boolean ready = queue.prepare(now);
        compare();
        return ready;
    }

    /** Polls as a loop does, and returns whether a node was due. */
    boolean prepareAndPoll(long now) {
        for (long step = 0; !prepare(now); step++) {
            assertTrue(step < STEPS_PER_ADD * (serial + 1), "prepare comes to an end");
        }
        return poll(now);
    }

    void pollAll(long now) {
        boolean found = true;
        while (found) {
            found = poll(now);
        }
    }

    long nextDeadline() {
        return queue.nextDeadline();
    }

    void compareContents() {
        Set<TimerNode> shown = new HashSet<>();
        queue.forEach(node -> assertTrue(shown.add(node) && byNode.containsKey(node), "forEach shows its nodes once"));
        assertEquals(sorted.size(), shown.size(), "forEach shows every node");
    }

    private void assertIsFirst(TimerNode node) {
        assertTrue(byNode.containsKey(node), "a polled node was in the queue");
        Entry entry = Objects.requireNonNull(byNode.get(node));
        assertEquals(first().deadline(), entry.deadline(), "the deadline of the polled node");
        assertEquals(first().order(), entry.order(), "the order of the polled node");
        assertEquals(entry.order(), node.order(), "a polled node keeps its order");
        assertFalse(node.isQueued(), "a polled node is in no queue");
        forget(node);
    }

    private void added(TimerNode node, long deadline, long order) {
        forget(node);
        Entry entry = new Entry(node, deadline, order, serial++);
        byNode.put(node, entry);
        sorted.add(-1 - Collections.binarySearch(sorted, entry, LATEST_FIRST), entry);
        assertTrue(node.isQueued(), "an added node is in a queue");
        assertEquals(order, node.order(), "an added node has its order");
        compare();
    }

    private boolean forget(TimerNode node) {
        Entry entry = byNode.remove(node);
        if (entry != null) {
            sorted.remove(Collections.binarySearch(sorted, entry, LATEST_FIRST));
        }
        return entry != null;
    }

    private Entry first() {
        return sorted.get(sorted.size() - 1);
    }

    private void compare() {
        assertEquals(sorted.size(), queue.size(), "size");
        if (sorted.isEmpty()) {
            assertEquals(TimerQueue.NEVER, queue.nextDeadline(), "the next deadline of an empty queue");
        } else {
            assertTrue(queue.nextDeadline() <= first().deadline(), "the next deadline is not after the first");
        }
        afterEachOperation.run();
    }
}
