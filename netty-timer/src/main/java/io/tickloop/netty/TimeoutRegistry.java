package io.tickloop.netty;

import io.netty.util.TimerTask;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The timeouts of one timer that are pending or running, for a stop to find. It is thread-safe.
 *
 * <p>Threads are spread over stripes, which share no memory. A stripe is a list of {@link TimeoutPage}s, and fills the
 * newest. A page's monitor comes before its stripe's.
 */
final class TimeoutRegistry {
    static final int STRIPES =
            Integer.highestOneBit(Math.max(4, Runtime.getRuntime().availableProcessors())) * 4;

    private final TickloopTimer timer;
    private final Stripe[] stripes = new Stripe[STRIPES];

    TimeoutRegistry(TickloopTimer timer) {
        this.timer = timer;
        for (int i = 0; i < STRIPES; i++) {
            stripes[i] = new Stripe();
        }
    }

    /** If it throws, it has added nothing. */
    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    LoopTimeout add(TimerTask task, long delay) {
        Stripe stripe = stripes[(int) Thread.currentThread().getId() & (STRIPES - 1)];
        for (TimeoutPage page = stripe.newest; ; page = stripe.pageAfter(page, timer)) {
            LoopTimeout timeout = page == null ? null : page.tryAdd(task, delay);
            if (timeout != null) {
                return timeout;
            }
        }
    }

    long pending() {
        return pages().stream().mapToLong(TimeoutPage::pending).sum();
    }

    boolean hasRunning() {
        return pages().stream().anyMatch(TimeoutPage::hasRunning);
    }

    /** Lists the timeouts that are pending or running, and waits for the adds that are under way. */
    List<LoopTimeout> snapshot() {
        List<LoopTimeout> timeouts = new ArrayList<>();
        for (TimeoutPage page : pages()) {
            page.copyTo(timeouts);
        }
        return timeouts;
    }

    List<TimeoutPage> pages() {
        List<TimeoutPage> pages = new ArrayList<>();
        for (Stripe stripe : stripes) {
            stripe.copyTo(pages);
        }
        return pages;
    }

    static final class Stripe {
        private volatile @Nullable TimeoutPage newest;

        /** Keeps the next stripe off this one's cache line. */
        @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
        private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

        /** Starts a page, unless the newest is no longer the one that the caller has found full. */
        @SuppressWarnings("ReferenceEquality")
        private synchronized TimeoutPage pageAfter(@Nullable TimeoutPage full, TickloopTimer timer) {
            TimeoutPage last = newest;
            if (last != null && last != full) {
                return last;
            }
            var page = new TimeoutPage(timer, this);
            page.older = last;
            if (last != null) {
                last.newer = page;
            }
            newest = page;
            return page;
        }

        /** The last cancel and the last run may both call it. */
        synchronized void drop(TimeoutPage page) {
            if (page.newer == null && !page.equals(newest)) {
                return;
            }
            if (page.older != null) {
                page.older.newer = page.newer;
            }
            if (page.newer == null) {
                newest = page.older;
            } else {
                page.newer.older = page.older;
            }
            page.older = null; // A user may keep a timeout that has ended, and with it the page.
            page.newer = null;
        }

        private synchronized void copyTo(List<TimeoutPage> pages) {
            for (TimeoutPage page = newest; page != null; page = page.older) {
                pages.add(page);
            }
        }
    }
}
