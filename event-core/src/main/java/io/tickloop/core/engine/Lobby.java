package io.tickloop.core.engine;

/**
 * Where tasks and default-priority activations from other threads wait for a place in the active queue. They get one a
 * batch at a time, so that channels and timers get in between the parts of a flood. It belongs to the loop's thread.
 */
public final class Lobby {
    private final ActiveQueues active;
    private final Gate gate;
    private final int batchLimit;

    // Each entry is a Runnable or an Activation, and they are let through in the order of these three.

    /** What came before this run began. That may be the work of the thread that now runs the loop. */
    private final Ring inherited = new Ring();

    /** What callbacks have submitted while any of that waits, since they must not pass it. */
    private final Ring own = new Ring();

    private final Ring submitted = new Ring();

    public Lobby(ActiveQueues active, int batchLimit) {
        this.active = active;
        this.gate = active.newGate();
        this.batchLimit = batchLimit;
    }

    void add(Object entry) {
        submitted.add(entry);
    }

    /** Notes that a run begins with what waits now. */
    void inherit() {
        inheritAll(own);
        inheritAll(submitted);
    }

    private void inheritAll(Ring ring) {
        while (ring.size() > 0) {
            inherited.add(ring.poll());
        }
    }

    /** Whether the loop's own tasks and activations have to go through {@link #addOwn} for now. */
    boolean holdsInherited() {
        return inherited.size() > 0;
    }

    void addOwn(Object entry) {
        own.add(entry);
    }

    /** Lets up to a batch through, unless the last ones are still far from running. */
    void admitSome() {
        if (size() > 0 && gate.isOpen(active.defaultPriority())) {
            gate.passed(admit(batchLimit));
        }
    }

    public void admitAll() {
        admit(Integer.MAX_VALUE);
    }

    private int admit(int most) {
        int count = admit(inherited, most);
        if (!holdsInherited()) {
            admit(own, Integer.MAX_VALUE); // All, since the callbacks' next ones go straight to the active queue.
            count += admit(submitted, most - count);
        }
        return count;
    }

    private int admit(Ring ring, int most) {
        int count = Math.min(ring.size(), most);
        for (int i = 0; i < count; i++) {
            place(ring.poll());
        }
        return count;
    }

    private void place(Object entry) {
        if (entry instanceof Activation activation) {
            activation.apply();
        } else {
            active.addTask((Runnable) entry);
        }
    }

    public int size() {
        return inherited.size() + own.size() + submitted.size();
    }

    /** How many count against the submission limit, which spares what a base was filled with before it ran. */
    int submittedWhileRunning() {
        return submitted.size();
    }
}
