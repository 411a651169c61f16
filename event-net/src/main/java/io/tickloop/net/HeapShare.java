package io.tickloop.net;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The default of {@code maxConnections}: the connections of all listeners that have no limit of their own may fill half of
 * the heap. This counts their objects, whereas the budget counts their buffers. It is thread-safe.
 */
final class HeapShare {
    /** What an idle connection takes, with its channel and its timers. */
    static final int CONNECTION = 2 << 10;

    /** The JDK's TLS engine takes up to 7 KiB more, and 12 KiB in the middle of its handshake. */
    static final int ENGINE = 8 << 10;

    private static final long LIMIT = Runtime.getRuntime().maxMemory() / 2;
    private static final AtomicLong TAKEN = new AtomicLong();

    private HeapShare() {}

    static boolean hasRoomForConnection(int bytes) {
        return TAKEN.get() + bytes <= LIMIT;
    }

    /** Upgrades have some room of their own, so that clients which have been let in can still start TLS. */
    static boolean hasRoomForUpgrade() {
        return TAKEN.get() + ENGINE <= LIMIT + LIMIT / 4;
    }

    /** A negative amount gives room back. */
    static void take(int bytes) {
        TAKEN.addAndGet(bytes);
    }
}
