package io.tickloop.core;

import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Engine;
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
    private final Sources sources;
    private final Set<CoreEvent> keepingRunning = new LinkedHashSet<>();
    private final Set<CoreEvent> daemons = new LinkedHashSet<>();
    private final StringBuilder text = new StringBuilder();

    private Dump(Engine engine, Sources sources) {
        this.engine = engine;
        this.sources = sources;
    }

    static String of(Engine engine, Sources sources) {
        if (engine.lifecycle.isClosed()) {
            return engine.base() + " is closed\n";
        }
        if (engine.lifecycle.isLoopThread()) {
            return new Dump(engine, sources).write();
        }
        return engine.lifecycle
                .ifUnowned(() -> {
                    engine.loopSide().intake.takeAllChanges(false);
                    return new Dump(engine, sources).write();
                })
                .orElseGet(() -> ask(engine, sources));
    }

    private static String ask(Engine engine, Sources sources) {
        var answer = new CompletableFuture<String>();
        engine.command(() -> {
            if (!answer.isDone()) {
                answer.complete(new Dump(engine, sources).write());
            }
        });
        String text = answer.completeOnTimeout("", PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        if (!text.isEmpty()) {
            return text;
        }
        Thread thread = engine.loopThread();
        return thread == null ? of(engine, sources) : stuck(engine, thread);
    }

    private static String stuck(Engine engine, Thread thread) {
        var text = new StringBuilder(
                engine.base() + " does not answer. Its thread " + Text.quote(thread.getName()) + " is");
        for (StackTraceElement frame : thread.getStackTrace()) {
            text.append("\n\tat ").append(frame);
        }
        return text + "\n" + engine.statistics() + "\n";
    }

    private String write() {
        sources.forEach(event -> note((CoreEvent) event));
        long all = engine.monitor.pending.total();
        text.append(engine.base()).append('\n');
        section("Events that keep run() going", keepingRunning, engine.monitor.pending.keepingRunning());
        section("Daemon events", daemons, all - engine.monitor.pending.keepingRunning());
        return text + "Tasks and submissions waiting: " + engine.loopSide().tasksAndSubmissions() + "\n";
    }

    private void note(CoreEvent event) {
        Set<CoreEvent> section = event.isDaemon() ? daemons : keepingRunning;
        if (section.size() < MOST_LINES && event.isPending()) {
            section.add(event);
        }
    }

    private void section(String title, Set<CoreEvent> events, long count) {
        text.append(title).append(": ").append(count).append('\n');
        events.forEach(
                event -> text.append("  ").append(event).append(state(event)).append('\n'));
        if (count > events.size()) {
            text.append("  and ").append(count - events.size()).append(" more\n");
        }
    }

    private static String state(CoreEvent event) {
        Duration remaining = event.remaining();
        String when = event.hasReasonToRun()
                ? ", waiting to run"
                : remaining.toNanos() == Long.MAX_VALUE ? ", no deadline" : ", due in " + remaining.toMillis() + " ms";
        return when
                + (event.isPersistent() ? ", persistent" : "")
                + (event.engine().priorities() > 1 ? ", priority " + event.priority() : "");
    }
}
