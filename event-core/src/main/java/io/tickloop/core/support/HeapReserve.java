package io.tickloop.core.support;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the process sets aside, so that an error can be logged and a backend closed when the heap is full. The
 * engine's own promises do not depend on it, since another thread may get it first. It is thread-safe.
 */
public final class HeapReserve {
    private static final long MEBIBYTE = 1 << 20;

    /** G1 hands out whole regions, and such an array fills over half of one, so that dropping it frees the region. */
    private static final int BYTES =
            (int) Math.max(MEBIBYTE, Math.min(Runtime.getRuntime().maxMemory() / 2048, 32 * MEBIBYTE)) - 64;

    private static final long ROOM = 8L * BYTES;

    private static final long BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(10);

    /** A failed allocation costs a full collection. */
    private static final long AFTER_A_FAILURE = TimeUnit.SECONDS.toNanos(10);

    private static volatile byte @Nullable [] reserve;

    /** A second part, since whatever has filled the heap is likely to have taken the first by the time of a close. */
    private static volatile byte @Nullable [] forClose;

    private static volatile long nextLook = System.nanoTime();

    private HeapReserve() {}

    /** Gives the memory up if the error says that it is needed. */
    public static void releaseFor(Throwable error) {
        if (error instanceof OutOfMemoryError) {
            reserve = null;
        }
    }

    public static void releaseForClose() {
        reserve = null;
        forClose = null;
    }

    /** Sets the memory aside if the heap has room, for a new base. */
    public static void fill() {
        try {
            if (reserve == null && Runtime.getRuntime().maxMemory() > ROOM) {
                if (forClose == null) {
                    forClose = new byte[BYTES];
                }
                reserve = new byte[BYTES];
            }
        } catch (OutOfMemoryError stillTight) {
            nextLook = System.nanoTime() + AFTER_A_FAILURE;
        }
    }

    /** Does the same for a running loop, but only once there is plainly room, so that it causes no collection. */
    public static void refill() {
        if (reserve != null || System.nanoTime() - nextLook < 0) {
            return;
        }
        nextLook = System.nanoTime() + BETWEEN_LOOKS;
        Runtime runtime = Runtime.getRuntime();
        if (runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > ROOM) {
            fill();
        }
    }
}
