package io.tickloop.core;

import io.tickloop.ErrorHandler;
import io.tickloop.MonotonicClock;
import io.tickloop.Stall;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A builder's values, with their defaults. A base reads them while it is created, and keeps no reference. */
final class Settings {
    int priorities = 1;
    int batchLimit = 1024;
    long batchBudget = Dispatcher.NO_BUDGET;
    int submissionLimit = 1 << 23;
    boolean cachedTime;
    Clock wallClock = Clock.systemUTC();
    long stallThreshold;

    @Nullable
    MonotonicClock clock;

    @Nullable
    ErrorHandler errorHandler;

    @Nullable
    Consumer<? super Stall> stallListener;
}
