package io.tickloop.net;

import io.tickloop.net.buffer.Budget;

/**
 * A limit on the memory that connections hold together, as unread input and queued output. It covers all that have it
 * in their {@linkplain ConnectionOptions#bufferBudget options}, on any base. It is thread-safe.
 *
 * <p>From half full on, it slows connections down so that each holds less. Write marks fall to 4 KiB, and pipes read in
 * small pieces. Each connection may hold 4 KiB of unread input; of those that need more, the oldest few may read and
 * the others wait. While some wait, one that may read is closed if it gets less than 1 KiB a second.
 *
 * <p>If the limit is passed all the same, connections are closed until it holds again. The single largest write does
 * not count for that, so one message may have any size. Those that hold much and have long made no progress go first.
 * One that holds less than its high mark, or is making progress, goes only when no other is left.
 */
public final class BufferBudget {
    static final BufferBudget PROCESS = of(Runtime.getRuntime().maxMemory() / 4);

    final Budget budget;

    private BufferBudget(long bytes) {
        budget = new Budget(bytes);
    }

    /**
     * Creates a budget, apart from the default one and all others.
     *
     * @param bytes the limit, at least 1
     * @return the budget
     * @throws IllegalArgumentException if the limit is less
     */
    public static BufferBudget of(long bytes) {
        Settings.checkRange("bufferBudget", bytes, 1, Long.MAX_VALUE);
        return new BufferBudget(bytes);
    }
}
