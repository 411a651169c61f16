package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.junit.jupiter.api.Test;

/** What a lane assumes about the insides of JCTools. */
class LaneTest {
    private final Lane lane = new Lane(0);

    @Test
    void itKeepsItsOrderAndItsPositionsWhileItGrows() {
        for (int entry = 0; entry < 200_000; entry++) {
            assertEquals(entry, lane.offered());
            lane.offer(entry);
            if (entry % 3 == 0) {
                assertEquals((int) lane.polled(), lane.relaxedPoll());
            }
        }
        while (lane.polled() < lane.offered()) {
            assertEquals((int) lane.polled(), lane.relaxedPoll());
        }
        assertNull(lane.relaxedPeek());
    }

    @Test
    void eachOfferIsCountedBeforeItsSlotIsFilledAlsoOneThatGrowsIt() {
        for (int entry = 0; entry < 50_000; entry++) {
            long expected = entry + 1L;
            lane.fill(
                    () -> {
                        assertEquals(expected, lane.offered());
                        return expected;
                    },
                    1);
        }
    }

    @Test
    void addsGetRisingNumbersWhetherOrNotTheyOffer() {
        var random = new Random(1);
        long last = -1;
        for (int add = 0; add < 1000; add++) {
            long position = lane.offered();
            int way = random.nextInt(3);
            long number = way == 0 ? lane.numberOffer(position) : 0;
            if (way < 2) {
                lane.offer(add);
            }
            number = way == 0 ? number : lane.numberAdd(position);
            assertTrue(number > last);
            last = number;
        }
    }
}
