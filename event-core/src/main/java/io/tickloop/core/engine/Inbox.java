package io.tickloop.core.engine;

import java.lang.invoke.VarHandle;
import java.util.concurrent.RejectedExecutionException;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * What other threads have submitted to the loop: changed events, {@link Command}s and {@link SubmittedTask}s. Any
 * thread may submit, and the thread that owns the loop takes out.
 *
 * <p>Producers never read how far the loop has got, which would bounce a cache line for each entry. Once a turn the
 * loop publishes the two positions that matter to them: where to wake it, and where to refuse.
 */
public final class Inbox {
    private static final int CHUNK = 16_384;

    /** So many entries wake the loop even if none is urgent, well before the queue would need another chunk. */
    private static final int WAKING_BACKLOG = CHUNK / 4;

    // The queues outside the "atomic" package use sun.misc.Unsafe, which the JVM warns about.
    private final MpscUnboundedAtomicArrayQueue<Object> queue = new MpscUnboundedAtomicArrayQueue<>(CHUNK);
    private final Alarm alarm;
    private final int limit;

    private volatile long wakeAtPosition;
    private volatile long refuseAtPosition = Long.MAX_VALUE;

    public Inbox(Alarm alarm, int limit) {
        this.alarm = alarm;
        this.limit = limit;
    }

    // ---- Any thread.

    void checkRoom() {
        if (queue.currentProducerIndex() >= refuseAtPosition) {
            throw new RejectedExecutionException("The loop is " + limit + " submissions behind, which is its limit."
                    + " Try again later, look for a callback that blocks, or raise submissionLimit().");
        }
    }

    /** Submits an event on which the caller has just set {@code SUBMITTED}, given the word from before. */
    public void submit(CoreEvent event, long before) {
        if (!StateWord.has(before, StateWord.SUBMITTED)) {
            offer(event);
        }
        // Read afresh: a thread that changed the word before the offer may have woken the loop too soon to find it.
        long word = event.word();
        if (event instanceof WatcherEvent || queue.currentProducerIndex() >= wakeAtPosition) {
            alarm.wake();
        } else if (StateWord.isAdded(word)) {
            alarm.wakeBy(StateWord.deadline(word));
        } else {
            alarm.wakeUnlessNapping(); // To let go of the event, and to return if it was the last.
        }
    }

    public void submit(Command command) {
        offer(command);
        alarm.wake();
    }

    public void submit(SubmittedTask task) {
        offer(task);
        alarm.wake();
    }

    private void offer(Object entry) {
        queue.offer(entry);
        // An offer that starts a new chunk ends in a mere release store, which the read of the alarm could overtake.
        VarHandle.fullFence();
    }

    /** How many entries it has ever been given. */
    long offers() {
        return queue.currentProducerIndex();
    }

    public int size() {
        return queue.size();
    }

    // ---- The loop's thread.

    long untaken() {
        return queue.currentProducerIndex() - queue.currentConsumerIndex();
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    /** The next entry, or null if there is none or its producer is in the middle of the offer. */
    @Nullable
    Object pollIfThere() {
        return queue.relaxedPoll();
    }

    /** The next entry, or null if there is none. */
    @Nullable
    Object poll() {
        return queue.poll();
    }

    /**
     * Tells producers how far the loop has got, with some entries that it took out still counting against the limit.
     */
    void publishProgress(int stillWaiting) {
        long taken = queue.currentConsumerIndex();
        long refuseAt = taken + limit - stillWaiting;
        if (refuseAt != refuseAtPosition) {
            wakeAtPosition = taken + Math.min(WAKING_BACKLOG, limit / 2);
            refuseAtPosition = refuseAt;
        }
    }

    /** Lifts the limit while no loop runs. */
    public void acceptAnyNumber() {
        refuseAtPosition = Long.MAX_VALUE;
    }
}
