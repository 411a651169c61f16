package io.tickloop.it.flood;

/** Callbacks that take a known time at least. A busy machine can only make fewer of them fit in a millisecond. */
final class Work {
    private Work() {}

    static void spinMicros(long micros) {
        long end = System.nanoTime() + 1000 * micros;
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
    }
}
