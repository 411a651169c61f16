package io.tickloop.core.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    /** The sizes swing from empty to beyond what the queue keeps, with removals anywhere. */
    @Test
    void itBehavesLikeAList() {
        var random = new Random(7);
        var queue = new WorkQueue();
        var model = new TreeMap<Long, Integer>();
        long ticket = 0;
        for (int peak : new int[] {1, 130, 1000, 40_000, 3, 20_000}) {
            for (boolean growing = true; growing || !model.isEmpty(); growing &= model.size() < peak) {
                if (model.isEmpty() || random.nextInt(10) < (growing ? 7 : 3)) {
                    model.put(ticket, queue.add(ticket, ticket));
                    ticket++;
                } else if (random.nextBoolean()) {
                    assertEquals(model.pollFirstEntry().getKey(), queue.first());
                    queue.removeFirst();
                } else {
                    queue.remove(
                            model.remove(model.ceilingKey(random.nextLong(model.firstKey(), model.lastKey() + 1))));
                }
                assertEquals(model.size(), queue.size());
                assertEquals(model.isEmpty() ? WorkQueue.NO_TICKET : model.firstKey(), queue.firstTicket());
            }
        }
    }
}
