package io.tickloop.net;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The default of {@code maxConnections}: a listener accepts while all connections of the process fill less than half of
 * the heap. Outgoing ones count too, since a proxy has one for each client. This counts their objects, whereas the
 * budget counts their buffers. It is thread-safe.
 */
final class HeapShare {
    /** What an idle connection takes, with its channel and its timers. */
    private static final int CONNECTION = 2 << 10;

    /** The JDK's TLS engine takes up to 7 KiB more, and 12 KiB in the middle of its handshake. */
    static final int ENGINE = 8 << 10;

    private static final long LIMIT = Runtime.getRuntime().maxMemory() / 2;
    private static final AtomicLong TAKEN = new AtomicLong();

    private HeapShare() {}

    static int sizeOf(Settings settings) {
        return CONNECTION + (settings.tlsContext == null ? 0 : ENGINE);
    }

    static boolean hasRoomFor(Settings settings) {
        return TAKEN.get() + sizeOf(settings) <= LIMIT;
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
