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
    private static final int PATIENCE = 50_000;

    private static final int LONGEST_DELAY_BITS = 15;
    private static final int LONGEST_DELAY_ABREAST = 256;

    private final AtomicInteger arrived = new AtomicInteger();

    void cross() {
        crossWithDelay(anyDelay());
    }

    /** For two calls that are equally short, which a long head start would only keep apart. */
    void crossAbreast() {
        crossWithDelay(ThreadLocalRandom.current().nextInt(LONGEST_DELAY_ABREAST));
    }

    private void crossWithDelay(int delay) {
        arrived.incrementAndGet();
        spinWhileBelow(2, PATIENCE);
        spinWhileBelow(Integer.MAX_VALUE, delay);
    }

    /** Draws out a step, so that the other actor's call has a chance to come in the middle of it. */
    static void linger() {
        new StartLine().spinWhileBelow(Integer.MAX_VALUE, anyDelay());
    }

    private static int anyDelay() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return random.nextInt(1 << random.nextInt(LONGEST_DELAY_BITS + 1));
    }

    private void spinWhileBelow(int arrivals, int spins) {
        int left = spins;
        while (left > 0 && arrived.get() < arrivals) {
            left--;
        }
    }
}
