package io.tickloop.core.dispatch;

/**
 * The work of one priority that waits to run, in a queue for each kind. It belongs to the loop's thread.
 *
 * <p>Work gets a <em>ticket</em>, a rising number, when it begins to wait. The lowest ticket goes next, so the queues
 * normally act as one FIFO queue. But a kind that has used up its {@link TimeSlice} goes behind all other work that
 * waits.
 */
final class RunQueues {
    // The queues. Tasks and activations are one kind of work, with one time slice.
    static final int READINESS = 0;
    static final int TIMEOUTS = 1;
    static final int IDLE = 2;
    static final int ACTIVATIONS = 3;
    static final int TASKS = 4;
    static final int QUEUES = 5;

    /** How long one kind of work has had the thread since its queues were last empty, or it last gave way. */
    static final class TimeSlice {
        long used;

        /** Its work counts as having this ticket at least. */
        long behindTicket;
    }

    final int priority;

    private final WorkQueue[] queues = new WorkQueue[QUEUES];
    private final TimeSlice[] slices = new TimeSlice[QUEUES];
    private int size;

    /** The queue that was picked last. */
    private int picked;

    RunQueues(int priority) {
        this.priority = priority;
        for (int queue = 0; queue < QUEUES; queue++) {
            queues[queue] = new WorkQueue();
            slices[queue] = queue == TASKS ? slices[ACTIVATIONS] : new TimeSlice();
        }
    }

    int size() {
        return size;
    }

    WorkQueue queue(int queue) {
        return queues[queue];
    }

    TimeSlice sliceOf(int queue) {
        return slices[queue];
    }

    int add(int queue, Object item, long ticket) {
        int place = queues[queue].add(item, ticket);
        size++;
        return place;
    }

    void remove(int queue, int place) {
        queues[queue].remove(place);
        size--;
    }

    Runnable pollTask() {
        var task = (Runnable) queues[TASKS].first();
        queues[TASKS].removeFirst();
        size--;
        return task;
    }

    /** The queue whose first entry goes next. Something must be waiting. */
    int nextQueue() {
        if (queues[picked].size() != size) {
            long lowest = WorkQueue.NO_TICKET;
            for (int queue = READINESS; queue <= ACTIVATIONS; queue++) {
                int candidate = queue == ACTIVATIONS ? firstOfTasksAndActivations() : queue;
                long ticket = Math.max(queues[candidate].firstTicket(), slices[candidate].behindTicket);
                if (ticket < lowest) {
                    lowest = ticket;
                    picked = candidate;
                }
            }
        }
        return picked;
    }

    private int firstOfTasksAndActivations() {
        return queues[TASKS].firstTicket() < queues[ACTIVATIONS].firstTicket() ? TASKS : ACTIVATIONS;
    }

    /** Whether anything of that queue's kind waits. */
    boolean hasWorkLike(int queue) {
        return !queues[queue].isEmpty() || (queue >= ACTIVATIONS && !queues[firstOfTasksAndActivations()].isEmpty());
    }

    /** Whether a task or an activation with a lower ticket waits. */
    boolean hasTaskBefore(long ticket) {
        return queues[firstOfTasksAndActivations()].firstTicket() < ticket;
    }

    /** Whether a channel, a signal, a timeout or an idle callback with a lower ticket waits. */
    boolean hasEventBefore(long ticket) {
        return queues[READINESS].firstTicket() < ticket
                || queues[TIMEOUTS].firstTicket() < ticket
                || queues[IDLE].firstTicket() < ticket;
    }
}
