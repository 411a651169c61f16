package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tickloop.spi.Backend;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a new backend, and calls it as a loop would. The time-out only displaces a shorter default of the
 * user's, which would come before the {@link RuleReporter} could name the rule.
 */
@ExtendWith(RuleReporter.class)
@Timeout(60)
abstract class BackendCases {
    /** How long to wait for what should happen at once. Only a failing test takes this long. */
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration QUIET_SPELL = Duration.ofMillis(20);

    /** A spinning backend returns thousands of times in a quiet spell. */
    static final int MOST_RETURNS = 30;

    final BackendConformance suite;
    final SuiteChannels channels = new SuiteChannels();
    private final Set<SuiteWatch> started = new HashSet<>();
    private final List<String> breaches = Collections.synchronizedList(new ArrayList<>());
    private @Nullable Backend backend;

    BackendCases(BackendConformance suite) {
        this.suite = suite;
    }

    @BeforeEach
    @Checks(Rule.PROVIDER)
    @Timeout(60)
    final void openBackend() throws IOException {
        assertEquals(Optional.empty(), suite.provider().whyUnavailable(), "why the provider is unavailable");
        backend = suite.provider().open();
    }

    @AfterEach
    @Checks(Rule.CLOSE)
    @Timeout(60)
    final void closeBackend() throws IOException {
        try (channels) {
            if (backend != null) {
                backend.close();
            }
        }
        expectNoBreach();
    }

    private void expectNoBreach() {
        if (!breaches.isEmpty()) {
            throw Rule.SINK.broken(breaches.get(0), null);
        }
    }

    final CheckingSink newSink(Set<SuiteWatch> watches) {
        return new CheckingSink(watches, breaches);
    }

    final Backend backend() {
        return Objects.requireNonNull(backend);
    }

    final SuiteWatch watch(SelectableChannel channel, Report... wants) throws IOException {
        return watch(new SuiteWatch(channel), wants);
    }

    final SuiteWatch watch(SuiteWatch watch, Report... wants) throws IOException {
        assumeFalse(suite.provider().isTimersOnly(), "the backend is for timers alone");
        watch.wants = Set.of(wants);
        started.add(watch);
        backend().watch(watch);
        return watch;
    }

    /** Watches a channel that stays silent, unless the backend is for timers alone. */
    final void watchSilence() throws IOException {
        if (!suite.provider().isTimersOnly()) {
            watch(channels.pipe().source(), Report.READ);
        }
    }

    final void unwatch(SuiteWatch watch) throws IOException {
        started.remove(watch);
        backend().unwatch(watch);
    }

    /** Waits once, and then ends the watches that were reported closed. */
    final Map<SuiteWatch, Set<Report>> await(long timeoutNanos) throws IOException {
        CheckingSink sink = newSink(started);
        backend().await(timeoutNanos, sink);
        Map<SuiteWatch, Set<Report>> reports = sink.finish();
        expectNoBreach();
        for (Map.Entry<SuiteWatch, Set<Report>> report : reports.entrySet()) {
            if (report.getValue().contains(Report.CLOSED)) {
                unwatch(report.getKey());
            }
        }
        return reports;
    }

    /** Asserts that the first wait with results has just these. */
    final void expect(SuiteWatch watch, Report... expected) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Map<SuiteWatch, Set<Report>> reports = Map.of();
        while (reports.isEmpty() && until(deadline) > 0) {
            reports = await(until(deadline));
        }
        assertEquals(Map.of(watch, Set.of(expected)), reports);
    }

    /** Asserts that a wait with no timeout has just these results. */
    final void expectNow(SuiteWatch watch, Report... expected) throws IOException {
        assertEquals(Map.of(watch, Set.of(expected)), await(0));
    }

    /** Asserts that the backend reports nothing and does not spin. */
    final void expectQuiet() throws IOException {
        expectQuietFor(QUIET_SPELL);
    }

    final void expectQuietFor(Duration spell) throws IOException {
        long deadline = System.nanoTime() + spell.toNanos();
        int returns = 0;
        do {
            assertEquals(Map.of(), await(until(deadline)));
            returns++;
            assertTrue(returns <= MOST_RETURNS, "the backend returns so often that the loop would spin");
        } while (until(deadline) > 0);
    }

    static long until(long deadline) {
        return Math.max(0, deadline - System.nanoTime());
    }

    /** Acts on another thread, and waits for that. */
    static void elsewhere(Action action) throws Exception {
        FutureTask<Boolean> task = taskOf(action);
        new Thread(task).start();
        task.get();
    }

    /** Acts on another thread, most likely once this one is waiting. The tests hold in either order. */
    static Future<Boolean> meanwhile(Action action) {
        FutureTask<Boolean> task = taskOf(action);
        CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> new Thread(task).start());
        return task;
    }

    private static FutureTask<Boolean> taskOf(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return true;
        });
    }

    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }
}
