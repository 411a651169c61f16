package io.tickloop.core.support;

import io.tickloop.ErrorHandler;
import io.tickloop.MonotonicClock;
import io.tickloop.Stall;
import java.time.Clock;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A builder's values, with their defaults. A base reads them while it is created, and keeps no reference. */
public final class Settings {
    public static final long NO_BUDGET = Long.MAX_VALUE;

    /** A waiting future with its timer and a small task takes about 150 bytes, so a flood fills a third of the heap. */
    private static final int HEAP_PER_SUBMISSION = 512;

    private static final int HIGHEST_DEFAULT_LIMIT = 1 << 23;

    public int priorities = 1;
    public int batchLimit = 1024;
    public long batchBudget = NO_BUDGET;
    public int submissionLimit =
            (int) Math.min(Runtime.getRuntime().maxMemory() / HEAP_PER_SUBMISSION, HIGHEST_DEFAULT_LIMIT);
    public long tolerance;
    public boolean cachedTime;

    public Clock wallClock = Clock.systemUTC();
    public long stallThreshold;
    public @Nullable MonotonicClock clock;
    public @Nullable ErrorHandler errorHandler;
    public @Nullable ThreadFactory threadFactory;
    public @Nullable Consumer<? super Stall> stallListener;

    /** The priority of tasks, and of events that are given no other. */
    public int defaultPriority() {
        return priorities / 2;
    }
}
