package io.tickloop.net;

import io.tickloop.net.buffer.Budget;

/**
 * A limit on the memory that connections hold together, as unread input and queued output. It covers all that have it
 * in their {@linkplain ConnectionOptions#bufferBudget options}, on any base. It is thread-safe.
 *
 * <p>The single largest write does not count, so one message may have any size. Past the limit, connections are closed
 * until it holds again. Those that hold much and have long made no progress go first. One that holds less than its high
 * mark, or is making progress, goes only when no other is left.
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
