package io.tickloop.it.exhaustion;

/** Fills the heap of a child JVM to the last byte, and frees it again. */
final class Heap {
    private static final Object[] BALLAST = new Object[100_000];
    private static int used;

    private Heap() {}

    /** Returns the error of the last, smallest allocation. */
    static synchronized OutOfMemoryError fill() {
        OutOfMemoryError last = null;
        for (int size = 1 << 20; size > 0; size /= 32) {
            try {
                while (true) {
                    BALLAST[used] = new byte[size - 1];
                    used++;
                }
            } catch (OutOfMemoryError full) {
                last = full;
            }
        }
        return last;
    }

    static synchronized void free() {
        while (used > 0) {
            BALLAST[--used] = null;
        }
    }
}
