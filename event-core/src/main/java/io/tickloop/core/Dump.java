package io.tickloop.core;

import io.tickloop.core.engine.Command;
import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Details;
import io.tickloop.core.engine.StateWord;
import io.tickloop.core.monitor.EventKind;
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

    private final Loop loop;
    private final Set<CoreEvent> keepingRunning = new LinkedHashSet<>();
    private final Set<CoreEvent> daemons = new LinkedHashSet<>();
    private final StringBuilder text = new StringBuilder();

    private Dump(Loop loop) {
        this.loop = loop;
    }

    static String of(Loop loop) {
        if (loop.engine.lifecycle.isClosed()) {
            return loop.engine.base + " is closed\n";
        }
        if (loop.engine.lifecycle.isLoopThread()) {
            return new Dump(loop).write();
        }
        return loop.engine
                .lifecycle
                .ifUnowned(() -> {
                    loop.engine.loopSide().intake().takeAll();
                    return new Dump(loop).write();
                })
                .orElseGet(() -> ask(loop));
    }

    private static String ask(Loop loop) {
        var answer = new CompletableFuture<String>();
        loop.engine.inbox.submit(new Command() {
            @Override
            public void apply() {
                if (!answer.isDone()) {
                    answer.complete(new Dump(loop).write());
                }
            }
        });
        String text = answer.completeOnTimeout("", PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        if (!text.isEmpty()) {
            return text;
        }
        Thread thread = loop.engine.lifecycle.loopThread();
        return thread == null ? of(loop) : stuck(loop, thread);
    }

    private static String stuck(Loop loop, Thread thread) {
        var text = new StringBuilder(
                loop.engine.base + " does not answer. Its thread " + Text.quote(thread.getName()) + " is");
        for (StackTraceElement frame : thread.getStackTrace()) {
            text.append("\n\tat ").append(frame);
        }
        return text + "\n" + loop.engine.statistics() + "\n";
    }

    private String write() {
        loop.sources.forEach(source -> source.forEach(this::note));
        long all = 0;
        for (EventKind kind : EventKind.values()) {
            all += loop.engine.loopSide().counts().pending(kind);
        }
        text.append(loop.engine.base).append('\n');
        section(
                "Events that keep run() going",
                keepingRunning,
                loop.engine.loopSide().counts().keepingRunning());
        section("Daemon events", daemons, all - loop.engine.loopSide().counts().keepingRunning());
        long waiting = (long) loop.engine.loopSide().active().tasks()
                + loop.engine.loopSide().lobby().size()
                + loop.engine.inbox.size();
        return text + "Tasks and submissions waiting: " + waiting + "\n";
    }

    private void note(CoreEvent event) {
        Set<CoreEvent> section = event.details().daemon ? daemons : keepingRunning;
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
        Details details = event.details();
        Duration remaining = event.remaining();
        String when = StateWord.has(event.word(), StateWord.REASONS)
                ? ", waiting to run"
                : remaining.toNanos() == Long.MAX_VALUE ? ", no deadline" : ", due in " + remaining.toMillis() + " ms";
        return when
                + (details.persistent ? ", persistent" : "")
                + (details.engine.priorities() > 1 ? ", priority " + details.priority : "");
    }
}
