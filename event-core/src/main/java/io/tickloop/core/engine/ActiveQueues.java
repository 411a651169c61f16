package io.tickloop.core.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The events and tasks that wait to run: one FIFO queue for each priority. It belongs to the loop's thread. */
public final class ActiveQueues implements Source {

    private final Ring[] rings;
    private final Ring defaultRing;
    private final int batchLimit;
    private final AtomicInteger mostUrgentInUse;

    /** No ring before this index has anything in it. */
    private int first;

    private int size;
    private int tasks;

    public ActiveQueues(int priorities, int batchLimit) {
        this.rings = new Ring[priorities];
        Arrays.setAll(rings, priority -> new Ring());
        this.defaultRing = rings[defaultPriority()];
        this.batchLimit = batchLimit;
        this.mostUrgentInUse = new AtomicInteger(defaultPriority());
    }

    int priorities() {
        return rings.length;
    }

    int defaultPriority() {
        return rings.length / 2;
    }

    public int size() {
        return size;
    }

    public int tasks() {
        return tasks;
    }

    /** Adds an event, unless it has a place already. */
    public void add(CoreEvent event) {
        if (!event.isActive()) {
            int priority = event.details().priority;
            event.noteActive(priority, rings[priority].add(event));
            first = Math.min(first, priority);
            size++;
        }
    }

    void addTask(Runnable task) {
        defaultRing.add(task);
        first = Math.min(first, defaultPriority());
        size++;
        tasks++;
    }

    void remove(CoreEvent event) {
        if (event.isActive()) {
            rings[event.activePriority()].remove(event.activePosition());
            event.noteInactive();
            size--;
        }
    }

    /** The most urgent priority that has work, or the number of priorities if none has. */
    public int mostUrgent() {
        while (first < rings.length && rings[first].size() == 0) {
            first++;
        }
        return first;
    }

    /** Whether a batch at this priority has more to run, and nothing more urgent was activated since it began. */
    boolean continuesAt(int priority) {
        return first == priority && rings[priority].size() > 0;
    }

    /** Takes the first {@link CoreEvent} or {@link Runnable} of a priority that has one. */
    Object poll(int priority) {
        Object item = rings[priority].poll();
        size--;
        if (item instanceof CoreEvent event) {
            event.noteInactive();
        } else {
            tasks--;
        }
        return item;
    }

    Gate newGate() {
        return new Gate(rings, batchLimit);
    }

    /** Called on any thread that gives an event a priority, before the event is added. */
    void notePriorityInUse(int priority) {
        mostUrgentInUse.accumulateAndGet(priority, Math::min);
    }

    /** No event of this base has ever been more urgent. */
    int mostUrgentInUse() {
        return mostUrgentInUse.get();
    }

    /** Takes out all tasks, in their order, and leaves the events. */
    public List<Runnable> removeTasks() {
        List<Runnable> removed = new ArrayList<>(tasks);
        for (int left = tasks > 0 ? defaultRing.size() : 0; left > 0; left--) {
            Object item = poll(defaultPriority());
            if (item instanceof CoreEvent event) {
                add(event);
            } else {
                removed.add((Runnable) item);
            }
        }
        return removed;
    }

    @Override
    public void forEach(Consumer<CoreEvent> action) {
        for (Ring ring : rings) {
            ring.forEachEvent(action);
        }
    }

    @Override
    public void close() {
        while (size > 0) {
            poll(mostUrgent());
        }
    }
}
