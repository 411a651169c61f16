package io.tickloop.core.dispatch;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO queue of events or tasks, each with a ticket that compares it with those of other queues. Adding, taking the
 * first and removing by index take O(1), and nothing is ever copied. It belongs to the loop's thread.
 *
 * <p>Entries lie in a linked list of pages. A removal leaves a gap, and a page that has only gaps is used again.
 */
final class WorkQueue {

    /** The first ticket of an empty queue. */
    static final long NO_TICKET = Long.MAX_VALUE;

    private static final int PAGE_BITS = 7;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    /** So many pages are kept when the queue runs empty, so that it can fill and drain without allocating. */
    private static final int KEPT_PAGES = 128;

    private static final class Page {
        final int number;
        final @Nullable Object[] items = new Object[PAGE_SIZE];
        final long[] tickets = new long[PAGE_SIZE];

        // The entries lie from the head, which is never a gap, to before the tail.
        int head;
        int tail;
        int size;

        @Nullable
        Page previous;

        @Nullable
        Page next;

        Page(int number) {
            this.number = number;
        }
    }

    private final @Nullable Page[] keptPages = new Page[KEPT_PAGES];
    private @Nullable Page[] byNumber = keptPages;
    private int pageCount = 1;

    private Page first = new Page(0);
    private Page last = first;
    private @Nullable Page free;
    private int size;

    WorkQueue() {
        byNumber[0] = first;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Whether the next add allocates nothing. */
    boolean hasRoom() {
        return last.tail < PAGE_SIZE || free != null;
    }

    /** Makes sure that the next add allocates nothing. */
    void reserve() {
        if (!hasRoom()) {
            if (pageCount == byNumber.length) {
                byNumber = Arrays.copyOf(byNumber, 2 * pageCount);
            }
            free = new Page(pageCount);
            byNumber[pageCount] = free;
            pageCount++;
        }
    }

    /** Appends an item and returns its index, or throws {@link OutOfMemoryError} and changes nothing. */
    int add(Object item, long ticket) {
        if (last.tail == PAGE_SIZE) {
            appendPage();
        }
        Page page = last;
        int slot = page.tail;
        page.items[slot] = item;
        page.tickets[slot] = ticket;
        page.tail = slot + 1;
        page.size++;
        size++;
        return page.number << PAGE_BITS | slot;
    }

    Object first() {
        return requireNonNull(first.items[first.head]);
    }

    long firstTicket() {
        return size == 0 ? NO_TICKET : first.tickets[first.head];
    }

    void removeFirst() {
        remove(first, first.head);
    }

    void remove(int index) {
        remove(requireNonNull(byNumber[index >> PAGE_BITS]), index & (PAGE_SIZE - 1));
    }

    private void remove(Page page, int slot) {
        page.items[slot] = null;
        page.size--;
        size--;
        if (page.size == 0) {
            recycle(page);
        } else {
            while (page.items[page.head] == null) {
                page.head++;
            }
        }
    }

    void forEach(Consumer<Object> action) {
        for (Page page = first; page != null; page = page.next) {
            for (Object item : page.items) {
                if (item != null) {
                    action.accept(item);
                }
            }
        }
    }

    private void appendPage() {
        reserve();
        Page page = requireNonNull(free);
        free = page.next;
        page.next = null;
        page.previous = last;
        last.next = page;
        last = page;
    }

    /** The last page of an empty queue stays in the list. */
    private void recycle(Page page) {
        page.head = 0;
        page.tail = 0;
        if (size > 0) {
            unlink(page);
            pushFree(page);
        } else if (pageCount > KEPT_PAGES) {
            shrink();
        }
    }

    private void unlink(Page page) {
        if (page.previous == null) {
            first = requireNonNull(page.next);
        } else {
            page.previous.next = page.next;
        }
        if (page.next == null) {
            last = requireNonNull(page.previous);
        } else {
            page.next.previous = page.previous;
        }
    }

    private void pushFree(Page page) {
        page.previous = null;
        page.next = free;
        free = page;
    }

    private void shrink() {
        byNumber = keptPages;
        pageCount = KEPT_PAGES;
        free = null;
        for (int number = 1; number < KEPT_PAGES; number++) {
            pushFree(requireNonNull(keptPages[number]));
        }
        first = requireNonNull(keptPages[0]);
        first.next = null;
        last = first;
    }
}
