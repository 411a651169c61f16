package io.tickloop.timer.common;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.TimerQueueMemoryChecks;
import io.tickloop.timer.heap.TimerHeap;
import org.junit.jupiter.api.Test;

class CommonOverHeapTest extends TimerQueueMemoryChecks<CommonTimeoutQueue<TimerNode>> {
    @Override
    protected CommonTimeoutQueue<TimerNode> createQueue() {
        return new CommonTimeoutQueue<>(createGeneral());
    }

    @Override
    protected int capacity(CommonTimeoutQueue<TimerNode> queue) {
        return queue.capacity();
    }

    @Override
    protected void schedule(CommonTimeoutQueue<TimerNode> queue, TimerNode node, long time, long addOrder) {
        long duration = 1_000_000 * (1 + addOrder % 3);
        queue.addCommon(node, time + duration, addOrder, duration);
    }

    TimerQueue<TimerNode> createGeneral() {
        return new TimerHeap<>();
    }

    @Test
    void showsTheGeneralQueueOneNodeForEachDuration() {
        TimerQueue<TimerNode> general = createGeneral();
        CommonTimeoutQueue<TimerNode> queue = new CommonTimeoutQueue<>(general);
        for (int index = 0; index < 300; index++) {
            schedule(queue, new TimerNode(), index, index);
        }
        assertEquals(3, general.size());

        queue.addCommon(new TimerNode(), 0, 300, 1_000_000);
        assertEquals(4, general.size(), "a node that would not be last goes to the general queue");
    }

    @Test
    void neitherAllocatesNorGrowsForEverNewDurations() {
        CommonTimeoutQueue<TimerNode> queue = createQueue();
        TimerNode node = new TimerNode();
        long[] duration = {0};
        assertAllocatesNothingOnceWarm(() -> {
            duration[0]++;
            queue.addCommon(node, duration[0], 0, duration[0]);
        });
        assertTrue(queue.capacity() < 100, "room for " + queue.capacity());
    }

    @Test
    void leavesDurationsBeyondItsListsToTheGeneralQueue() {
        TimerQueue<TimerNode> general = createGeneral();
        CommonTimeoutQueue<TimerNode> queue = new CommonTimeoutQueue<>(general);
        int durations = ListTable.MAXIMUM_LISTS + 10;
        for (int order = 0; order < 3 * durations; order++) {
            queue.addCommon(new TimerNode(), order, order, order % durations);
        }
        assertEquals(ListTable.MAXIMUM_LISTS + 3 * 10, general.size());
        for (int order = 0; order < 3 * durations; order++) {
            assertEquals(order, queue.poll(order).order());
        }
    }

    @Test
    void dropsTheListsOfManyDurationsOnceTheyAreEmpty() {
        CommonTimeoutQueue<TimerNode> queue = createQueue();
        for (int duration = 0; duration < 100_000; duration++) {
            queue.addCommon(new TimerNode(), duration, duration, duration);
        }
        for (int order = 0; order < 99_900; order++) {
            assertEquals(order, queue.poll(Long.MAX_VALUE).order());
        }
        queue.checkInvariants();
        assertTrue(queue.capacity() < 5_000, "room for " + queue.capacity());
    }
}
