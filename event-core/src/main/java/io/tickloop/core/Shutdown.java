package io.tickloop.core;

import io.tickloop.core.support.Padded;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The end of one executor. It is thread-safe.
 *
 * <p>Until then an executor keeps no list and no count of its tasks, which all threads that submit would contend for. A
 * shutdown first <em>closes</em> it to new tasks. It then takes the loop's lock, finds the tasks wherever they wait,
 * marks and counts them, and so <em>seals</em> it. The executor has terminated when the last of those is over.
 *
 * <p>A thread that submits offers its task, and then looks whether the executor is closed. If not, the shutdown will
 * find the task. If so, the task is refused unless it has begun or been withdrawn. After the seal, no task begins
 * without the mark.
 */
final class Shutdown extends Padded {
    private final LoopExecutor executor;
    private final Engine engine;
    private final boolean ownsBase;

    private volatile boolean closed;
    private volatile boolean sealed;

    /** The marked tasks that are not over, and one for the seal, and one for each call that is withdrawing tasks. */
    private final AtomicLong unfinished = new AtomicLong(1);

    private final CountDownLatch drained = new CountDownLatch(1);

    Shutdown(LoopExecutor executor, Engine engine, boolean ownsBase) {
        this.executor = executor;
        this.engine = engine;
        this.ownsBase = ownsBase;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isSealed() {
        return sealed;
    }

    void taskIsOver() {
        if (unfinished.decrementAndGet() == 0) {
            drained.countDown();
            if (ownsBase) {
                engine.request(Lifecycle.EXIT);
            }
        }
    }

    /** Refuses new tasks, and ends the periodic ones. If it runs out of memory, it can be repeated. */
    void seal() {
        closed = true;
        if (sealed) {
            return;
        }
        engine.levels.emptyStandardLanes();
        engine.lock.lock();
        try {
            if (sealed) {
                return;
            }
            countAll(find());
            sealed = true;
        } finally {
            engine.lock.unlock();
        }
        engine.alarm.wakeForCancel();
        taskIsOver();
    }

    private void countAll(List<Task> tasks) {
        unfinished.addAndGet(tasks.size());
        for (int i = 0; i < tasks.size(); i++) {
            Task task = tasks.get(i);
            if (!task.count()) {
                unfinished.decrementAndGet();
            } else if (task.isPeriodic()) {
                task.withdraw();
            }
        }
        if (engine.dispatcher.runningTask.count(executor)) {
            unfinished.incrementAndGet();
        }
    }

    /** The executor's tasks, but for the one that the loop's thread is running. One may be there twice. */
    private List<Task> find() {
        List<Task> tasks = new ArrayList<>();
        engine.levels.forEach(work -> {
            Task task = work instanceof TaskState future ? future : work instanceof Command command ? command : null;
            if (task != null && task.executor().equals(executor)) {
                tasks.add(task);
            }
        });
        for (Handover handover : executor.workers.listed()) {
            tasks.add(handover.task);
        }
        return tasks;
    }

    /** Seals, withdraws the tasks that have not begun and returns them, and interrupts the others. */
    List<Runnable> stopAll() {
        closed = true;
        engine.levels.emptyStandardLanes();
        unfinished.incrementAndGet(); // So that the last task is not over under the lock, where nobody may wake.
        try {
            List<Handover> elsewhere;
            List<Runnable> withdrawn;
            engine.lock.lock();
            try {
                elsewhere = executor.workers.listed();
                withdrawn = withdrawAll();
            } finally {
                engine.lock.unlock();
            }
            // Without the lock, since an interrupt closes the channel that its thread is blocked in.
            for (int i = 0; i < elsewhere.size(); i++) {
                elsewhere.get(i).interrupt();
            }
            return withdrawn;
        } finally {
            engine.alarm.wakeForCancel();
            taskIsOver();
        }
    }

    /** A task that is withdrawn exists nowhere else, so all that needs memory comes first. */
    private List<Runnable> withdrawAll() {
        List<Task> tasks = inOrder(find());
        List<Runnable> withdrawn = new ArrayList<>(tasks.size());
        tasks.forEach(task -> withdrawn.add(task.asSubmitted()));
        // The newest first, so that no worker runs one after an older one has gone. They gather at the list's end.
        int first = tasks.size();
        for (int i = tasks.size() - 1; i >= 0; i--) {
            if (tasks.get(i).withdraw()) {
                withdrawn.set(--first, withdrawn.get(i));
            }
        }
        Collections.rotate(withdrawn, -first);
        for (; first > 0; first--) {
            withdrawn.remove(withdrawn.size() - 1);
        }
        if (!sealed) {
            countAll(tasks);
            sealed = true;
            unfinished.decrementAndGet();
        }
        engine.dispatcher.runningTask.interrupt(executor);
        return withdrawn;
    }

    /** It sorts by copies, since a periodic task that ends on a worker changes its deadline meanwhile. */
    private static List<Task> inOrder(List<Task> tasks) {
        record Place(Task task, long deadline, long order) {}
        List<Place> places = new ArrayList<>(tasks.size());
        for (Task task : tasks) {
            long deadline = task.deadline();
            places.add(new Place(task, deadline, deadline == 0 ? 0 : task.addOrder()));
        }
        places.sort(Comparator.comparingLong(Place::deadline).thenComparingLong(Place::order));
        for (int i = 0; i < places.size(); i++) {
            tasks.set(i, places.get(i).task());
        }
        return tasks;
    }

    /** One that owns its base has terminated only when that has closed. */
    boolean isTerminated() {
        return drained.getCount() == 0 && (!ownsBase || engine.lifecycle.hasClosed());
    }

    boolean awaitTermination(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        return drained.await(nanos, TimeUnit.NANOSECONDS)
                && (!ownsBase || engine.lifecycle.awaitClosed(nanos - (System.nanoTime() - start)));
    }
}
