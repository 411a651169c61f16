package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FifoTest {
    @Test
    void randomAddsAndErasuresLeaveTheRestInOrder() {
        var fifo = new Fifo();
        var expected = new TreeMap<Long, Object>();
        var random = new Random(1);
        for (int step = 0; step < 200_000; step++) {
            boolean filling = step / 50_000 % 2 == 0;
            if (expected.isEmpty() || random.nextInt(10) < (filling ? 8 : 2)) {
                expected.put(fifo.tail(), step);
                fifo.add(step);
            } else if (random.nextBoolean()) {
                assertEquals(expected.pollFirstEntry().getValue(), fifo.peek());
                fifo.removeFirst();
            } else {
                long position = expected.floorKey(fifo.head() + random.nextInt((int) (fifo.tail() - fifo.head())));
                assertEquals(expected.remove(position), fifo.get(position));
                fifo.erase(position);
            }
            assertEquals(expected.size(), fifo.count());
        }
    }

    @Test
    void entriesThatHaveBeenLookedAtKeepTheirPlaceAndGoOnCounting() {
        var lane = new Lane(0);
        var fifo = new Fifo(lane);
        List.of("a", "b", "c", "d", "e").forEach(lane::offer);
        fifo.removeFirst();
        assertEquals("d", fifo.get(3));
        assertEquals(List.of(4L, 1L), List.of(lane.polled(), lane.taken()));
        fifo.erase(2);
        List<Object> rest = new ArrayList<>();
        for (; fifo.peek() != null; fifo.removeFirst()) {
            rest.add(fifo.peek());
        }
        assertEquals(List.of("b", "d", "e"), rest);
        assertEquals(5, lane.taken());
    }
}
