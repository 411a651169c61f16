package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.StepTimer;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timer queue of one priority. To <em>file</em> a timer is to give it its entry there. It needs the loop's lock.
 *
 * <p>A timer stays in the queue until its turn to run has come. Its entry may be earlier than its true deadline,
 * because postponing does not touch the queue. It is then filed again when it comes out.
 */
final class Timers {
    final Class<?> queueType;

    /** Filing again costs far less than a callback, so this is above a batch's default. */
    private static final int MISSES_PER_STEP = 8192;

    /** Taking in as many as run would keep the queue large, and mix each step's timers into what it has just sorted. */
    private static final int RUNS_PER_INTAKE = 4;

    private final Level level;
    private final Fifo retries;
    private final Segments segments;
    private final int batchLimit;
    private final StepTimer stepTimer;

    /**
     * Timers that were added after their deadline, and have come out during a segment that was listed before the add.
     * They go back into the queue when it is over, so they wait for a later turn and still run by deadline.
     */
    private final Fifo tooNew = new Fifo();

    private @Nullable TimerQueue<TimerNode> queue;

    // The bounds of the latest segment.
    private long dueBy;
    private long addedBefore;

    /** While due timers wait, it takes in one more for every few that run. This counts the runs. */
    private long intakeCredit;

    Timers(Level level, Levels levels, TimerQueue<TimerNode> queue, int batchLimit) {
        this.batchLimit = batchLimit;
        this.stepTimer = levels.stepTimer;
        this.level = level;
        this.retries = levels.retries;
        this.segments = level.agenda.timeouts;
        this.queue = queue;
        queueType = queue.getClass();
    }

    private TimerQueue<TimerNode> queue() {
        return requireNonNull(queue);
    }

    /** While timers come due faster than they run, the rest stay in their lanes, and count against the limit. */
    void takeIn() {
        if (segments.isEmpty()) {
            intakeCredit = batchLimit;
            level.timerLanes.takeSome(Integer.MAX_VALUE, stepTimer);
        } else {
            long most = Math.min((intakeCredit + RUNS_PER_INTAKE - 1) / RUNS_PER_INTAKE, Integer.MAX_VALUE);
            intakeCredit -= (long) RUNS_PER_INTAKE * level.timerLanes.takeSome((int) most, stepTimer);
        }
    }

    void noteRuns(int count) {
        intakeCredit += count;
    }

    /** Puts a timer in the queue or moves it there, or throws {@link OutOfMemoryError} and changes nothing. */
    void file(Timed timer, long deadline, long order, long commonDuration) {
        if (deadline >= Word.NEVER) {
            queue().add(timer, TimerQueue.NEVER, order); // Only so that it can be found.
        } else if (commonDuration == Options.NONE) {
            queue().add(timer, deadline, order);
        } else {
            queue().addCommon(timer, deadline, order, commonDuration);
        }
    }

    void remove(Timed timer) {
        queue().remove(timer);
    }

    /** A time before which no timer is due, or {@link TimerQueue#NEVER}. */
    long nextDeadline() {
        long next = queue().nextDeadline();
        return next >= Word.NEVER ? TimerQueue.NEVER : next;
    }

    /** Puts the timers that are due by this time on the agenda. The loop calls it once a turn. */
    void listDue(long time, AddSequence sequence) {
        segments.stalled = false;

        if ((nextDeadline() <= time || holdsTooNew()) && !level.timerLanes.isInStep()) {
            long order = sequence.nextOnLoop();
            takeInMissed();
            level.agenda.list(segments, Math.max(dueBy, time), order);
            dueBy = Math.max(dueBy, time);
            addedBefore = order;
            if (segments.size() == 1) {
                fileTooNew(); // Their segment has been extended, and now covers them.
            }
        }
    }

    /**
     * Keeps the order of two threads' adds, once the bounds of a segment are fixed. An add that it covers began before
     * this call, so all that came before that add are in their lanes by now.
     */
    private void takeInMissed() {
        if (level.timerLanes.mayHaveMissed()) {
            try {
                takeIn();
            } catch (OutOfMemoryError full) {
                // The next intake deals with that. The due timers have to run, since they may make the room.
            }
        }
    }

    /** Whether a segment has been listed for an add with this deadline and number. */
    boolean isListed(long deadline, long order) {
        return deadline <= dueBy && order < addedBefore;
    }

    /**
     * Takes out the next timer of the first segment, for the caller to claim or {@linkplain Levels#followOrRetry put
     * back} before it lets go of the lock. Null means that the segment is over and has been removed, or is stalled.
     */
    @Nullable
    Timed poll() {
        long end = segments.end(segments.first());
        long endOrder = segments.detail(segments.first());
        TimerQueue<TimerNode> due = queue();
        for (int misses = 0; misses < MISSES_PER_STEP && !stepTimer.isOver(misses) && due.prepare(end); misses++) {
            retries.reserve();
            var timer = (Timed) due.poll(end);
            if (timer == null) {
                fileTooNew();
                segments.removeFirst();
                return null;
            }
            try {
                if (!timer.leaveQueue(level, end)) {
                    timer.follow();
                } else if (timer.order() < endOrder) {
                    return timer;
                } else {
                    tooNew.add(timer);
                }
            } catch (RuntimeException | Error failure) {
                retries.add(timer);
                throw failure;
            }
        }
        segments.stalled = true;
        return null;
    }

    private void fileTooNew() {
        for (Object timer = tooNew.peek(); timer != null; timer = tooNew.peek()) {
            ((Timed) timer).follow();
            tooNew.removeFirst();
        }
    }

    boolean holdsTooNew() {
        return tooNew.peek() != null;
    }

    void forEach(Consumer<Object> action) {
        tooNew.forEach(action);
        queue().forEach(action);
    }

    /** Lets go of all timers, which one that outlives its base would otherwise keep. */
    void close() {
        tooNew.clear();
        queue = null;
    }
}
