package io.tickloop.core.executor;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of an executor that may still run. A shutdown needs them, and cannot ask the loop, which may be stuck in
 * one. It is thread-safe, and threads do not contend for a task.
 *
 * <p>Each thread fills pages of its own stripe, one slot for each task. A task that is retired empties its slot, and
 * the last one of a page drops the page. So the list of all pages, and its lock, are touched once for many tasks.
 * Sealing gives up the slots that are still unused: from then on the registry is empty when it has no page.
 */
final class TaskRegistry {
    private static final int PAGE_SIZE = 128;

    private static final int STRIPES =
            Integer.highestOneBit(Math.max(4, Runtime.getRuntime().availableProcessors())) * 4;

    /** Shared by all registries, so that tasks of two executors of one base have different tickets. */
    private static final AtomicInteger NEXT_TICKET = new AtomicInteger();

    static final class Page {
        private final int firstTicket = NEXT_TICKET.getAndAdd(PAGE_SIZE);
        private final TaskRegistry registry;
        private final int stripe;
        private final AtomicInteger claimed = new AtomicInteger();
        private final AtomicReferenceArray<@Nullable TrackedTask> slots = new AtomicReferenceArray<>(PAGE_SIZE);

        /** Made after the slots, which keep it off the cache line of the other counter. */
        private final AtomicInteger retired = new AtomicInteger();

        /** A page that has left the list keeps this link, so that a walk which is on it can go on. */
        private volatile @Nullable Page older;

        private @Nullable Page newer;
        private @Nullable Page nextFinished;

        private Page(TaskRegistry registry, int stripe) {
            this.registry = registry;
            this.stripe = stripe;
        }
    }

    /** Is shown each task. */
    interface Visitor {
        void visit(TrackedTask task);
    }

    private final Runnable whenEmpty;
    private final AtomicReferenceArray<@Nullable Page> filling = new AtomicReferenceArray<>(STRIPES);

    /** The pages that have a task or a slot to give, and one more until the registry is sealed. */
    private final AtomicInteger unfinished = new AtomicInteger(1);

    /** Pages that have yet to leave the list. The loop must not wait for a producer that holds the lock. */
    private final AtomicReference<@Nullable Page> finished = new AtomicReference<>();

    /** Guards changes of the list, of the stripes, and of {@link #sealed}. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile @Nullable Page newest;
    private volatile boolean sealed;

    /** The action runs once, when the registry is sealed and its last task has been retired. */
    TaskRegistry(Runnable whenEmpty) {
        this.whenEmpty = whenEmpty;
    }

    /**
     * Adds a task unless the registry is sealed. A walk that follows the sealing may still miss it, so the caller has
     * to look afterwards whether there has been one.
     */
    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    boolean add(TrackedTask task) {
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        while (!sealed) {
            Page page = filling.get(stripe);
            int slot = page == null ? PAGE_SIZE : page.claimed.getAndIncrement();
            if (page != null && slot < PAGE_SIZE) {
                task.page = page;
                task.ticket = page.firstTicket + slot;
                page.slots.set(slot, task);
                return true;
            }
            replaceFullPage(stripe, page);
        }
        return false;
    }

    private void replaceFullPage(int stripe, @Nullable Page full) {
        var page = new Page(this, stripe);
        lock.lock();
        try {
            if (!sealed && filling.get(stripe) == full) {
                unfinished.incrementAndGet();
                Page older = newest;
                page.older = older;
                if (older != null) {
                    older.newer = page;
                }
                newest = page;
                filling.set(stripe, page);
            }
        } finally {
            lock.unlock();
        }
        unlinkFinished();
    }

    static void remove(TrackedTask task) {
        Page page = requireNonNull(task.page);
        task.page = null;
        page.slots.setOpaque(task.ticket - page.firstTicket, null); // A walk that still sees it finds it done.
        page.registry.retire(page, 1);
    }

    private void retire(Page page, int slots) {
        if (page.retired.addAndGet(slots) < PAGE_SIZE) {
            return;
        }
        do {
            page.nextFinished = finished.get();
        } while (!finished.compareAndSet(page.nextFinished, page));
        unlinkFinished();
        countDown();
    }

    /** Whoever holds the lock does this after letting go, so a thread that finds it taken can leave. */
    private void unlinkFinished() {
        while (finished.get() != null && lock.tryLock()) {
            try {
                for (Page page = finished.getAndSet(null); page != null; page = page.nextFinished) {
                    unlink(page);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void unlink(Page page) {
        Page older = page.older;
        if (page.newer == null) {
            newest = older;
        } else {
            page.newer.older = older;
        }
        if (older != null) {
            older.newer = page.newer;
        }
        if (filling.get(page.stripe) == page) {
            filling.set(page.stripe, null);
        }
    }

    private void countDown() {
        if (unfinished.decrementAndGet() == 0) {
            whenEmpty.run();
        }
    }

    /** Refuses all further tasks. It needs no memory, which waiting in the lock's queue would. */
    @SuppressWarnings("ThreadPriorityCheck")
    void seal() {
        boolean first;
        while (!lock.tryLock()) {
            Thread.yield();
        }
        try {
            first = !sealed;
            sealed = true;
        } finally {
            lock.unlock();
        }
        // Each caller goes through the stripes, so that no slot can be claimed once any of them has returned.
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            Page page = filling.get(stripe);
            int used = page == null ? PAGE_SIZE : page.claimed.getAndSet(PAGE_SIZE);
            if (page != null && used < PAGE_SIZE) {
                retire(page, PAGE_SIZE - used);
            }
        }
        unlinkFinished();
        if (first) {
            countDown();
        }
    }

    boolean isSealed() {
        return sealed;
    }

    /** Shows each task, those of any one thread from the newest to the oldest. It needs no lock and no memory. */
    void forEach(Visitor visitor) {
        for (Page page = newest; page != null; page = page.older) {
            for (int slot = PAGE_SIZE - 1; slot >= 0; slot--) {
                TrackedTask task = page.slots.get(slot);
                if (task != null) {
                    visitor.visit(task);
                }
            }
        }
    }
}
