package io.tickloop.core.engine;

import io.tickloop.ErrorHandler;
import io.tickloop.MonotonicClock;
import io.tickloop.Stall;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A builder's values, with their defaults. A base reads them while it is created, and keeps no reference. */
public final class Settings {
    public int priorities = 1;
    public int batchLimit = 1024;
    public long batchBudget = Dispatcher.NO_BUDGET;
    public int submissionLimit = 1 << 23;
    public boolean cachedTime;
    public Clock wallClock = Clock.systemUTC();
    public long stallThreshold;

    @Nullable
    public MonotonicClock clock;

    @Nullable
    public ErrorHandler errorHandler;

    @Nullable
    public Consumer<? super Stall> stallListener;
}
