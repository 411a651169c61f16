package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.CallbackTimer;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The last step of a turn: runs what waits at the most urgent priority. It belongs to the loop's thread, under the
 * lock.
 *
 * <p>A batch ends when its work has run, when a callback activates something more urgent, or at its limit or budget.
 * Only then may an exit or a single-step run return.
 *
 * <p>When one kind of work has had the thread for a millisecond, the batch <em>pauses</em>. The loop makes another
 * turn, that kind goes behind the others, and the batch resumes. Whatever that turn has found runs too, the most urgent
 * first, but work that arrived during a pause does not keep the batch going, or slow callbacks would put off an exit.
 */
final class Batch {
    private static final long TIME_SLICE = TimeUnit.MILLISECONDS.toNanos(1);

    private final Levels levels;
    private final Agenda.Tickets tickets;
    private final Dispatcher dispatcher;
    private final LoopClock clock;
    private final CallbackTimer timer;
    private final long budget;

    /** Timers and other threads' tasks also give way after so many, which bounds a flood on virtual time too. */
    private final int countSlice;

    /** The level at which the batch has begun. */
    private Level home;

    private long startedAt;
    private int limit;
    private int ran;
    private boolean spentItsBudget;
    private boolean paused;

    /** The kind that has used up its slice, and its agenda, until it has gone behind what the next turn finds. */
    private @Nullable Segments givingWay;

    private Agenda agendaGivingWay;

    // From the first pause on, the batch's own work is what has lower tickets than these. Its callbacks can add tasks.
    private boolean hasPaused;
    private long line;
    private long lineForTasks;

    /** Whether one of its own callbacks has activated something more urgent, which ends it. */
    private boolean overtaken;

    Batch(Engine engine, Settings settings) {
        levels = engine.levels;
        tickets = levels.tickets;
        dispatcher = engine.dispatcher;
        clock = engine.clock;
        timer = new CallbackTimer(clock);
        budget = settings.batchBudget;
        countSlice = settings.batchLimit;
        home = levels.standard;
        agendaGivingWay = home.agenda;
    }

    /** Resumes the batch if it is paused, or else begins one of so many callbacks at most. */
    void run(long now, int mostCallbacks) {
        if (givingWay != null) {
            agendaGivingWay.giveWay(givingWay);
            givingWay = null;
        }
        if (!paused) {
            begin(now, mostCallbacks);
        }
        paused = false;
        Level level = nextLevel();
        if (level == null) {
            return;
        }
        timer.lap();
        dispatcher.beginBatch(now);
        try {
            while (level != null && runFirstSegment(level)) {
                level = nextLevel();
            }
        } finally {
            dispatcher.endBatch();
        }
    }

    private void begin(long now, int mostCallbacks) {
        startedAt = now;
        limit = mostCallbacks;
        ran = 0;
        spentItsBudget = false;
        hasPaused = false;
        overtaken = false;
    }

    /** The level whose work goes next, or null if the batch is over. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Level nextLevel() {
        Level level = hasRoom() ? levels.mostUrgent() : null;
        if (hasPaused) {
            return !overtaken && home.agenda.hasWorkBefore(line, lineForTasks) ? level : null;
        }
        if (ran == 0 && level != null && level != home) {
            home = level; // The segments before it have turned out to be empty.
        }
        return level == home ? level : null;
    }

    private boolean hasRoom() {
        return ran < limit && !spentItsBudget && !dispatcher.mustStop();
    }

    /** Returns whether the batch may go on without a turn. */
    @SuppressWarnings("ReferenceEquality")
    private boolean runFirstSegment(Level level) {
        Agenda agenda = level.agenda;
        Segments kind = requireNonNull(agenda.next());
        boolean isOwn = hasPaused && level == home && kind.firstTicket() < (kind == agenda.tasks ? lineForTasks : line);
        long listings = tickets.listings;
        boolean usedUp = runCallbacks(level, kind);
        if (isOwn && tickets.listings != listings) {
            lineForTasks = tickets.drawLine();
            overtaken = tickets.mostUrgent < home.priority;
        }
        if (usedUp) {
            level.trimAgenda();
            pause(agenda, kind);
        }
        if (usedUp || kind.isEmpty()) {
            kind.used = 0;
            kind.ran = 0;
        }
        return !usedUp;
    }

    /**
     * The one path of every callback. It returns whether the kind has used up its slice. Its counts are local, since
     * fields that it wrote for each callback might share a cache line with something that producers read.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean runCallbacks(Level level, Segments kind) {
        long segment = kind.first();
        Fifo source = kind == level.agenda.timeouts ? null : level.sourceOf(kind, segment);
        boolean counts = source == null || source == level.submitted;
        int most = counts ? Math.min(limit - ran, countSlice - kind.ran) : limit - ran;
        int count = 0;
        int stride = 1;
        int unmeasured = 0;
        tickets.mostUrgent = level.priority;
        try {
            while (count < most && tickets.mostUrgent == level.priority && kind.first() == segment) {
                Object next = source == null ? level.timers.poll() : level.peek(kind, source);
                if (next == null) {
                    break;
                }
                count += (source == null ? dispatcher.runDue((Timed) next) : dispatcher.runFirst(next, source)) ? 1 : 0;
                if (++unmeasured == stride) {
                    long lap = timer.lap();
                    kind.used += lap;
                    stride = CallbackTimer.nextStride(stride, lap);
                    unmeasured = 0;
                    if (kind.used >= TIME_SLICE) {
                        break;
                    }
                }
                if (dispatcher.mustStop() || isOverBudget()) {
                    break;
                }
            }
        } finally {
            ran += count;
        }
        kind.ran += counts ? count : 0;
        level.timers.noteRuns(source == null ? count : 0);
        if (unmeasured > 0 && level.agenda.hasWork()) {
            kind.used += timer.lap();
        }
        spentItsBudget = count > 0 && isOverBudget();
        return kind.used >= TIME_SLICE || kind.ran >= countSlice;
    }

    private boolean isOverBudget() {
        return budget != Settings.NO_BUDGET && clock.read() - startedAt >= budget;
    }

    /** A kind that has run out is no flood, however long it took. What arrived meanwhile keeps its order. */
    private void pause(Agenda agenda, Segments kind) {
        if (!kind.isEmpty()) {
            givingWay = kind;
            agendaGivingWay = agenda;
        }
        paused = nextLevel() != null;
        if (paused && !hasPaused) {
            hasPaused = true;
            line = tickets.drawLine();
            lineForTasks = line;
        }
    }

    /** Whether the batch is not over, and waits for the loop to make a turn. */
    boolean isPaused() {
        return paused;
    }

    /** Ends a batch that is paused, or forgets one that has ended. */
    void abandon() {
        paused = false;
        begin(0, 0);
    }

    /** The callbacks that the batch has run so far, hooks aside. */
    int callbacks() {
        return ran;
    }

    boolean spentItsBudget() {
        return spentItsBudget;
    }

    /** Whether the batch that has just ended has left work, at any priority, that did not arrive during a pause. */
    boolean hasLeftWork() {
        for (Level level : levels.inUse()) {
            level.trimAgenda();
            if (level.agenda.timeouts.stalled
                    || (hasPaused ? level.agenda.hasWorkBefore(line, lineForTasks) : level.agenda.hasWork())) {
                return true;
            }
        }
        return false;
    }
}
