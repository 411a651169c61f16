package io.tickloop.net;

/**
 * How large the next reply of {@link Connection#writeLater} may be, judging by recent ones. It follows a rise at once
 * and a fall slowly, since it has to warn of large replies among small ones. It is thread-safe, and may lose an update.
 */
final class ReplySize {
    private static final int FORGETTING = 16;

    private volatile int expected;

    int expected() {
        return expected;
    }

    void note(int bytes) {
        int before = expected;
        expected = Math.max(bytes, before - before / FORGETTING);
    }
}
