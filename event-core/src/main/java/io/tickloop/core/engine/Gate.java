package io.tickloop.core.engine;

/**
 * Paces one source of the active queues. Each source may feed in a batch a turn, but only one batch runs, so two floods
 * together would grow a queue without end and channels would wait behind it.
 *
 * <p>After a batch has passed, the gate shuts until less than a batch of what stood in the queue then is left. What
 * others add later does not count, so they cannot keep it shut.
 */
final class Gate {
    private final Ring[] rings;
    private final int batchLimit;

    /** For each priority, the count of removals at which all that stood in its queue will have left. */
    private final long[] clearAt;

    private long passed;

    Gate(Ring[] rings, int batchLimit) {
        this.rings = rings;
        this.batchLimit = batchLimit;
        this.clearAt = new long[rings.length];
    }

    boolean isOpen(int priority) {
        return clearAt[priority] - rings[priority].removals() < batchLimit;
    }

    void passed(int count) {
        passed += count;
        if (passed >= batchLimit) {
            passed = 0;
            for (int priority = 0; priority < rings.length; priority++) {
                clearAt[priority] = rings[priority].removals() + rings[priority].size();
            }
        }
    }
}
