package io.tickloop.core;

import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Pauses;
import io.tickloop.core.support.Text;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Describes what is pending. It looks under the loop's lock, so it works while a callback is stuck. */
final class Dump {
    private static final int MOST_LINES = 100;
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final Sources sources;
    private final long start = System.nanoTime();

    private final Set<Timed> keepingRunning = new LinkedHashSet<>();
    private final Set<Timed> daemons = new LinkedHashSet<>();
    private long keepingRunningCount;
    private long daemonCount;
    private long tasksAndSubmissions;

    Dump(Engine engine, Sources sources) {
        this.engine = engine;
        this.sources = sources;
    }

    String take() {
        String heading = engine.base + " with timer queue " + engine.levels.timerQueueName();
        if (engine.lifecycle.isClosed()) {
            return heading + " is closed\n";
        }
        Thread stuck = findStuckThread();
        if (!look()) {
            return heading + "\n" + stackOf(engine.lifecycle.loopThread());
        }
        return heading + "\n"
                + section("Events that keep run() going", keepingRunning, keepingRunningCount)
                + section("Daemon events", daemons, daemonCount)
                + "Tasks and submissions waiting: " + tasksAndSubmissions + "\n"
                + stackOf(stuck);
    }

    /** Returns the loop's thread if it neither sleeps nor gets any further for a second. */
    private @Nullable Thread findStuckThread() {
        long progress = engine.monitor.progress();
        Thread thread = engine.lifecycle.callbackThread();
        while (thread != null
                && !thread.equals(Thread.currentThread())
                && !engine.alarm.isSet()
                && engine.monitor.progress() == progress) {
            if (patienceLeft() <= 0) {
                return thread;
            }
            Pauses.sleep(PATIENCE / 1000);
            thread = engine.lifecycle.callbackThread();
        }
        return null;
    }

    private long patienceLeft() {
        return PATIENCE - (System.nanoTime() - start);
    }

    /** Returns false if the loop is stuck with its lock, as in a timer queue or a backend. */
    private boolean look() {
        if (!engine.lock.tryLock(Math.max(patienceLeft(), PATIENCE / 10))) {
            return false;
        }
        try {
            if (!engine.levels.isClosed()) {
                engine.levels.takeInAllChanges(false);
                sources.forEach(this::note); // First, so that a million timers do not crowd the watchers out.
                engine.levels.forEach(this::note);
            }
            keepingRunningCount = engine.counts.keepingRunning();
            daemonCount = engine.counts.total() - keepingRunningCount;
            tasksAndSubmissions = engine.levels.tasksAndSubmissions();
            return true;
        } finally {
            engine.lock.unlock();
        }
    }

    private void note(Object work) {
        if (work instanceof CoreEvent event && event.countedAs != PendingCounts.NOT_PENDING && event.isPending()) {
            keep(event, event.options.daemon ? daemons : keepingRunning);
        } else if (work instanceof ScheduledTask<?> task && task.isQueued() && !task.isDone()) {
            keep(task, keepingRunning);
        }
    }

    private static void keep(Timed timer, Set<Timed> section) {
        if (section.size() < MOST_LINES) {
            section.add(timer);
        }
    }

    private String section(String title, Set<Timed> timers, long count) {
        var text = new StringBuilder(title).append(": ").append(count).append('\n');
        for (Timed timer : timers) {
            String state = timer instanceof CoreEvent event
                    ? stateOf(event)
                    : when(((ScheduledTask<?>) timer).getDelay(TimeUnit.NANOSECONDS));
            text.append("  ").append(timer).append(state).append('\n');
        }
        if (count > timers.size()) {
            text.append("  and ").append(count - timers.size()).append(" more\n");
        }
        return text.toString();
    }

    private String stateOf(CoreEvent event) {
        return when(Word.has(event.word(), Word.READY | Word.MANUAL) ? 0 : Nanos.of(event.remaining()))
                + (event.options.persistent ? ", persistent" : "")
                + (engine.priorities > 1 ? ", priority " + event.options.level.priority : "");
    }

    private static String when(long remaining) {
        if (remaining <= 0) {
            return ", waiting to run";
        }
        return remaining == Long.MAX_VALUE
                ? ", no deadline"
                : ", due in " + TimeUnit.NANOSECONDS.toMillis(remaining) + " ms";
    }

    private String stackOf(@Nullable Thread thread) {
        if (thread == null) {
            return "";
        }
        var text = new StringBuilder("The loop does not answer. Its thread " + Text.quote(thread.getName()) + " is");
        for (StackTraceElement frame : thread.getStackTrace()) {
            text.append("\n\tat ").append(frame);
        }
        return text + "\n" + engine.base.statistics() + "\n";
    }
}
