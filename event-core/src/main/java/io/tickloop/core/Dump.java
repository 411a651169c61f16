package io.tickloop.core;

import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.Engine;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Text;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Describes what is pending. The loop's structures are read by whoever owns them, so a running loop is asked. */
final class Dump {
    private static final int MOST_LINES = 100;
    private static final long PATIENCE_MILLIS = 1000;

    private final Engine engine;
    private final Dispatch dispatch;
    private final PendingCounts counts;
    private final Sources sources;

    Dump(Engine engine, Dispatch dispatch, PendingCounts counts, Sources sources) {
        this.engine = engine;
        this.dispatch = dispatch;
        this.counts = counts;
        this.sources = sources;
    }

    String take() {
        if (engine.lifecycle.isClosed()) {
            return engine.base() + " is closed\n";
        }
        if (engine.lifecycle.isLoopThread()) {
            return write(0);
        }
        return engine.lifecycle
                .ifUnowned(() -> {
                    dispatch.intake.takeAllChanges(false);
                    return write(0);
                })
                .orElseGet(this::ask);
    }

    private String ask() {
        var answer = new CompletableFuture<String>();
        engine.command(() -> {
            if (!answer.isDone()) {
                answer.complete(write(1));
            }
        });
        String text = answer.completeOnTimeout("", PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        if (!text.isEmpty()) {
            return text;
        }
        Thread thread = engine.loopThread();
        return thread == null ? take() : stuck(thread);
    }

    private String stuck(Thread thread) {
        var text = new StringBuilder(
                engine.base() + " does not answer. Its thread " + Text.quote(thread.getName()) + " is");
        for (StackTraceElement frame : thread.getStackTrace()) {
            text.append("\n\tat ").append(frame);
        }
        return text + "\n" + engine.base().statistics() + "\n";
    }

    /** Takes the number of submissions that are the dump's own, and so do not count. */
    private String write(int ownSubmissions) {
        Set<CoreEvent> keepingRunning = new LinkedHashSet<>();
        Set<CoreEvent> daemons = new LinkedHashSet<>();
        sources.forEach(any -> {
            var event = (CoreEvent) any;
            Set<CoreEvent> section = event.isDaemon() ? daemons : keepingRunning;
            if (section.size() < MOST_LINES && event.isPending()) {
                section.add(event);
            }
        });
        return engine.base() + "\n" + section("Events that keep run() going", keepingRunning, counts.keepingRunning())
                + section("Daemon events", daemons, counts.total() - counts.keepingRunning())
                + "Tasks and submissions waiting: " + (dispatch.tasksAndSubmissions() - ownSubmissions) + "\n";
    }

    private String section(String title, Set<CoreEvent> events, long count) {
        var text = new StringBuilder(title).append(": ").append(count).append('\n');
        events.forEach(
                event -> text.append("  ").append(event).append(state(event)).append('\n'));
        if (count > events.size()) {
            text.append("  and ").append(count - events.size()).append(" more\n");
        }
        return text.toString();
    }

    private String state(CoreEvent event) {
        Duration remaining = event.remaining();
        String when = event.hasReasonToRun()
                ? ", waiting to run"
                : remaining.toNanos() == Long.MAX_VALUE ? ", no deadline" : ", due in " + remaining.toMillis() + " ms";
        return when
                + (event.isPersistent() ? ", persistent" : "")
                + (engine.priorities > 1 ? ", priority " + event.priority() : "");
    }
}
