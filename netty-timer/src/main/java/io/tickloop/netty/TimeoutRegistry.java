package io.tickloop.netty;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The timeouts of one timer that are pending, for a stop to find. Adding and removing are O(1), from any
 * thread.
 *
 * <p>Threads are spread over stripes, and each stripe fills a page of its own, one slot for each timeout. A slot is
 * used once, and the last removal from a page drops it. So the shared set of pages is touched twice a page, and not for
 * each timeout.
 */
final class TimeoutRegistry {
    /** Small, because one long timeout keeps its whole page. */
    private static final int PAGE_SIZE = 64;

    private static final int STRIPES =
            Integer.highestOneBit(Math.max(4, Runtime.getRuntime().availableProcessors())) * 4;

    /** Marks a slot whose timeout has gone, since null means a slot that is free to take. */
    private static final Object USED = new Object();

    final class Page {
        private final AtomicReferenceArray<@Nullable Object> slots = new AtomicReferenceArray<>(PAGE_SIZE);

        /** Made after the slots, which keep it off the cache line that the adding thread writes. */
        private final AtomicInteger removed = new AtomicInteger();

        /** No slot before this one is free. Threads may race for it: a stale value only costs a failed CAS. */
        private int firstFree;

        private boolean tryAdd(LoopTimeout timeout) {
            for (int slot = firstFree; slot < PAGE_SIZE; slot++) {
                timeout.place(this, slot);
                if (slots.compareAndSet(slot, null, timeout)) {
                    firstFree = slot + 1;
                    return true;
                }
            }
            return false;
        }

        private int size() {
            int taken = firstFree;
            while (taken < PAGE_SIZE && slots.get(taken) != null) {
                taken++;
            }
            return taken - removed.get();
        }

        private void clear(int slot) {
            slots.setOpaque(slot, USED); // A snapshot that still sees the timeout finds that it has ended.
            if (removed.incrementAndGet() == PAGE_SIZE) {
                pages.remove(this);
            }
        }
    }

    private final Set<Page> pages = ConcurrentHashMap.newKeySet();
    private final AtomicReferenceArray<@Nullable Page> filling = new AtomicReferenceArray<>(STRIPES);

    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    void add(LoopTimeout timeout) {
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        Page page = filling.get(stripe);
        while (page == null || !page.tryAdd(timeout)) {
            var fresh = new Page();
            pages.add(fresh);
            if (!filling.compareAndSet(stripe, page, fresh)) {
                pages.remove(fresh);
            }
            page = filling.get(stripe);
        }
    }

    /** To be called once for each timeout. */
    static void remove(LoopTimeout timeout) {
        Page page = requireNonNull(timeout.page);
        timeout.page = null;
        page.clear(timeout.slot());
    }

    long size() {
        return pages.stream().mapToLong(Page::size).sum();
    }

    /** Lists at least the timeouts that were added before this call and are not yet removed. */
    List<LoopTimeout> snapshot() {
        List<LoopTimeout> timeouts = new ArrayList<>();
        for (Page page : pages) {
            for (int slot = 0; slot < PAGE_SIZE; slot++) {
                if (page.slots.get(slot) instanceof LoopTimeout timeout) {
                    timeouts.add(timeout);
                }
            }
        }
        return timeouts;
    }
}
