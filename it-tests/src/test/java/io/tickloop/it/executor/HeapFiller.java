package io.tickloop.it.executor;

/** Runs code while the heap is full. It is for child JVMs with a small heap. */
public final class HeapFiller {
    @SuppressWarnings("unused") // It only keeps the blocks reachable.
    private static Object[] blocks;

    private HeapFiller() {}

    /** Returns false if the action ran out of memory. */
    public static boolean whileFull(Runnable action) {
        for (int size = 1 << 16; size > 0; size >>= 4) {
            fill(size);
        }
        try {
            action.run();
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        } finally {
            blocks = null;
        }
    }

    private static void fill(int size) {
        try {
            while (true) {
                var block = new Object[size];
                block[0] = blocks;
                blocks = block;
            }
        } catch (OutOfMemoryError expected) {
            // No block of this size fits any more.
        }
    }
}
