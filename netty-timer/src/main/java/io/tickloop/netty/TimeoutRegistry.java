package io.tickloop.netty;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The timeouts of one timer that are pending or running, for a stop to find. Adding and removing take one atomic step
 * each, from any thread.
 *
 * <p>Threads are spread over stripes, which share no memory. A stripe is a list of pages, and fills the newest with one
 * slot for each timeout. A slot is used once, and the last removal from a page drops it. Only that, and starting a page,
 * take the stripe's lock.
 *
 * <p>It has plain arrays and field updaters because an access through a {@code VarHandle} is slow
 * until the JIT has optimised it.
 */
final class TimeoutRegistry {
    /** Small, because one long timeout keeps its whole page. */
    static final int PAGE_SIZE = 64;

    static final int STRIPES =
            Integer.highestOneBit(Math.max(4, Runtime.getRuntime().availableProcessors())) * 4;

    private final Stripe[] stripes = new Stripe[STRIPES];

    TimeoutRegistry() {
        for (int i = 0; i < STRIPES; i++) {
            stripes[i] = new Stripe();
        }
    }

    /** If it throws, it has added nothing. */
    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    void add(LoopTimeout timeout) {
        Stripe stripe = stripes[(int) Thread.currentThread().getId() & (STRIPES - 1)];
        Page page = stripe.newest;
        while (page == null || !page.tryAdd(timeout)) {
            page = stripe.pageWithRoom();
        }
    }

    long pending() {
        return pages().stream().mapToLong(Page::pending).sum();
    }

    boolean hasRunning() {
        return pages().stream().anyMatch(Page::hasRunning);
    }

    /** Lists at least the timeouts that took a slot before this call and are not yet removed. */
    List<LoopTimeout> snapshot() {
        List<LoopTimeout> timeouts = new ArrayList<>();
        for (Page page : pages()) {
            page.copyTo(timeouts);
        }
        return timeouts;
    }

    /** Needs no lock, since a page that is dropped meanwhile still leads to the older ones. */
    private List<Page> pages() {
        List<Page> pages = new ArrayList<>();
        for (Stripe stripe : stripes) {
            for (Page page = stripe.newest; page != null; page = page.older) {
                pages.add(page);
            }
        }
        return pages;
    }

    private static final class Stripe {
        private volatile @Nullable Page newest;

        /** Keeps the next stripe off this one's cache line. */
        @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
        private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

        synchronized Page pageWithRoom() {
            Page last = newest;
            if (last != null && last.taken < PAGE_SIZE) {
                return last;
            }
            var page = new Page(this, last);
            if (last != null) {
                last.newer = page;
            }
            newest = page;
            return page;
        }

        synchronized void drop(Page page) {
            Page older = page.older;
            if (older != null) {
                older.newer = page.newer;
            }
            if (page.newer == null) {
                newest = older;
            } else {
                page.newer.older = older;
            }
        }
    }

    static final class Page {
        private static final AtomicIntegerFieldUpdater<Page> TAKEN =
                AtomicIntegerFieldUpdater.newUpdater(Page.class, "taken");
        private static final AtomicIntegerFieldUpdater<Page> ENDED =
                AtomicIntegerFieldUpdater.newUpdater(Page.class, "ended");

        /** A flag above the count in {@link #ended}, which keeps the page while the loop runs one of its timeouts. */
        private static final int RUNNING = 2 * PAGE_SIZE;

        /** Marks a slot whose timeout has gone, since null means one that is yet to be filled. */
        private static final Object USED = new Object();

        private final Stripe stripe;
        private final @Nullable Object[] slots = new Object[PAGE_SIZE];
        private volatile int taken;
        private volatile int ended;
        private volatile @Nullable Page older;

        /** Guarded by the stripe. */
        private @Nullable Page newer;

        private Page(Stripe stripe, @Nullable Page older) {
            this.stripe = stripe;
            this.older = older;
        }

        private boolean tryAdd(LoopTimeout timeout) {
            for (int slot = taken; slot < PAGE_SIZE; slot = taken) {
                timeout.place(this, slot);
                if (TAKEN.compareAndSet(this, slot, slot + 1)) {
                    slots[slot] = timeout; // A snapshot waits for this, so nothing that can throw may come before it.
                    return true;
                }
            }
            return false;
        }

        void removeCancelled(int slot) {
            slots[slot] = USED; // A snapshot that still sees the timeout finds that it is cancelled.
            addToEnded(1);
        }

        /** Counts a timeout as no longer pending, but leaves it for a snapshot to find. */
        void beginRun() {
            addToEnded(1 + RUNNING);
        }

        void removeAfterRun(int slot) {
            VarHandle.releaseFence(); // A stop that no longer finds the timeout sees what its task has done.
            slots[slot] = USED;
            addToEnded(-RUNNING);
        }

        private void addToEnded(int change) {
            if (ENDED.addAndGet(this, change) == PAGE_SIZE) {
                stripe.drop(this);
            }
        }

        private int pending() {
            int gone = ended & ~RUNNING; // Read first, so that the difference is never negative.
            return taken - gone;
        }

        private boolean hasRunning() {
            return (ended & RUNNING) != 0;
        }

        @SuppressWarnings("ThreadPriorityCheck")
        private void copyTo(List<LoopTimeout> timeouts) {
            int count = taken;
            for (int slot = 0; slot < count; slot++) {
                while (read(slot) == null) {
                    Thread.yield();
                }
                if (read(slot) instanceof LoopTimeout timeout) {
                    timeouts.add(timeout);
                }
            }
        }

        private @Nullable Object read(int slot) {
            Object content = slots[slot];
            VarHandle.acquireFence();
            return content;
        }
    }
}
