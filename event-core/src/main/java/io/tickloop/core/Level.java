package io.tickloop.core;

import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Padded;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that the loop keeps for one priority: the sources in which its work waits, and the agenda that says in which
 * order they go. Any thread may use the lanes. The rest needs the loop's lock. Producers read it for each
 * add, so the loop must not write to it for each callback.
 */
final class Level extends Padded {
    // The detail of a segment of tasks.
    private static final long SUBMITTED = 0;
    private static final long OWN = 1;

    final int priority;
    final Agenda agenda;
    final Timers timers;
    final ChangeLanes timerLanes;
    final Lane taskLane;

    /** Channels and signals that are ready. */
    final Fifo ready = new Fifo();

    final Fifo idle = new Fifo();

    /** The tasks and activations of other threads. They stay in their lane, where they count against the limit. */
    final Fifo submitted;

    /** The tasks of callbacks, and the events that they have activated. */
    final Fifo own = new Fifo();

    /** How many of those are events. */
    int ownActivations;

    private final Levels levels;

    /** The position in the task lane up to which it is on the agenda. */
    private long listedUpTo;

    /** The position in the task lane that a callback's task must not pass, even at a hole. */
    private long orderedUpTo;

    private boolean atHole;

    Level(int priority, Levels levels, SubmissionLimit limit, TimerQueue<TimerNode> queue, int batchLimit) {
        this.priority = priority;
        this.levels = levels;

        agenda = new Agenda(levels.tickets, priority);
        timers = new Timers(this, levels, queue, batchLimit);
        timerLanes = new ChangeLanes(limit, ChangeLanes.FOR_TIMERS);
        taskLane = limit.newLane();
        submitted = new Fifo(taskLane);
    }

    // ---- Taking in.

    /** Puts on the agenda what other threads have submitted so far. */
    void listSubmitted() {
        long tail = submitted.tail();
        atHole = submitted.head() < tail && submitted.peek() == null;
        agenda.tasks.stalled = atHole && submitted.head() < orderedUpTo;
        if (tail > listedUpTo && (!atHole || agenda.tasks.stalled)) {
            agenda.list(agenda.tasks, tail, SUBMITTED);
            listedUpTo = tail;
        }
    }

    /** Does the same, and makes sure that no later task of a callback passes any of that. */
    void listSubmittedInOrder() {
        long tail = submitted.tail();
        orderedUpTo = tail;
        if (tail > listedUpTo) {
            listSubmitted();
        }
    }

    boolean isAtHole() {
        return atHole || timerLanes.isAtHole();
    }

    // ---- Adding work. Each call returns its position, or throws OutOfMemoryError and changes nothing.

    long addOwn(Object taskOrEvent) {
        return append(agenda.tasks, own, OWN, taskOrEvent);
    }

    @SuppressWarnings("ReferenceEquality")
    long addTriggered(WatcherEvent<?> watcher) {
        Fifo source = triggered(watcher.options.kind);
        return append(source == idle ? agenda.idle : agenda.readiness, source, 0, watcher);
    }

    /** Where watchers of a kind wait to run. Of the hooks, only idle callbacks ever wait. */
    Fifo triggered(EventKind kind) {
        return kind == EventKind.HOOK ? idle : ready;
    }

    private long append(Segments kind, Fifo source, long detail, Object work) {
        long position = source.tail();
        source.reserve();
        agenda.list(kind, position + 1, detail);
        source.add(work);
        return position;
    }

    // ---- Finding work.

    /** The source of a segment that is not of timers. */
    @SuppressWarnings("ReferenceEquality")
    Fifo sourceOf(Segments kind, long segment) {
        if (kind == agenda.tasks) {
            return kind.detail(segment) == OWN ? own : submitted;
        }
        return kind == agenda.idle ? idle : ready;
    }

    /**
     * Returns the first entry of the kind's first segment, and drops those before it that were cancelled. Null means
     * that the segment has been removed, or is stalled.
     */
    @Nullable
    Object peek(Segments kind, Fifo source) {
        while (source.head() < kind.end(kind.first())) {
            Object entry = source.peek();
            if (entry == null) {
                stopAtHole();
                return null;
            }
            if (!levels.index.dropIfStale(entry, source)) {
                return entry;
            }
        }
        kind.removeFirst();
        return null;
    }

    /** Where no order is promised, the rest is listed anew later, so that the callbacks' own tasks can go on. */
    private void stopAtHole() {
        atHole = true;
        if (submitted.head() < Math.min(orderedUpTo, submitted.tail())) {
            agenda.tasks.stalled = true;
        } else {
            agenda.tasks.removeFirst();
            listedUpTo = submitted.head();
        }
    }

    /** Removes segments that have nothing left from the front of each kind, so that the agenda's answers are exact. */
    void trimAgenda() {
        trim(agenda.readiness);
        trim(agenda.tasks);
        trim(agenda.idle);
        while (agenda.timeouts.firstTicket() != Segments.NO_TICKET) {
            Timed due = timers.poll();
            if (due != null) {
                levels.followOrRetry(due); // A timer queue has no peek.
                return;
            }
        }
    }

    private void trim(Segments kind) {
        boolean found = false;
        while (!found && kind.firstTicket() != Segments.NO_TICKET) {
            found = peek(kind, sourceOf(kind, kind.first())) != null;
        }
    }

    // ---- Questions.

    /** Whether the next turn has something to do here. */
    boolean isBusy() {
        return agenda.hasWork() || agenda.timeouts.stalled;
    }

    /** Without the lock, the answer may be a moment old. */
    long tasksAndSubmissions() {
        return own.count() - ownActivations + submitted.count() + timerLanes.size();
    }

    /** Shows each timer, event and task that is not in a lane. One may be shown more than once. */
    void forEach(Consumer<Object> action) {
        ready.forEach(action);
        idle.forEach(action);
        submitted.forEach(action);
        own.forEach(action);
        timers.forEach(action);
    }

    void close() {
        timers.close();
        timerLanes.drain(forgotten -> {});
        ready.clear();
        idle.clear();
        submitted.clear();
        own.clear();
    }
}
