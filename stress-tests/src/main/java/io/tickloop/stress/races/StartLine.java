package io.tickloop.stress.races;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Starts the two actors of one sample almost together. jcstress lines them up only once a stride, and a call is so much
 * shorter than a turn of the loop that they would seldom meet again. A random head start then sweeps the call across
 * the turn.
 */
final class StartLine {
    /** An actor that is this late has lost its core, and catches up faster if the other does not wait. */
    private static final int PATIENCE = 5_000;

    private static final int LONGEST_DELAY_BITS = 11;

    private final AtomicInteger arrived = new AtomicInteger();

    void cross() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int delay = random.nextInt(1 << random.nextInt(LONGEST_DELAY_BITS + 1));
        arrived.incrementAndGet();
        spinWhileBelow(2, PATIENCE);
        spinWhileBelow(Integer.MAX_VALUE, delay);
    }

    private void spinWhileBelow(int arrivals, int spins) {
        int left = spins;
        while (left > 0 && arrived.get() < arrivals) {
            left--;
        }
    }
}
