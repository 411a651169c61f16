package io.tickloop.core.engine;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO queue of events and tasks, with O(1) removal by position. A removal leaves a gap, which is skipped at the head
 * and closed when the array is full. Positions count up for ever and wrap around.
 */
final class Ring {
    private static final int FIRST_CAPACITY = 16;

    /** Above this, the array is given back when the ring runs empty. */
    private static final int KEPT_CAPACITY = 1 << 16;

    private @Nullable Object[] items = new Object[FIRST_CAPACITY];
    private int head;
    private int tail;
    private int size;
    private long removals;

    int size() {
        return size;
    }

    /** Appends an item and returns its position. */
    int add(Object item) {
        if (tail - head == items.length) {
            rebuild(size > items.length / 2 ? 2 * items.length : items.length);
        }
        items[index(tail)] = item;
        size++;
        return tail++;
    }

    Object poll() {
        Object item = requireNonNull(items[index(head)]);
        remove(head);
        return item;
    }

    void remove(int position) {
        items[index(position)] = null;
        size--;
        removals++;
        while (head != tail && items[index(head)] == null) {
            head++;
        }
        if (size == 0 && items.length > KEPT_CAPACITY) {
            items = new Object[FIRST_CAPACITY];
        }
    }

    /** How many items have ever left it. */
    long removals() {
        return removals;
    }

    void forEachEvent(Consumer<CoreEvent> action) {
        for (int position = head; position != tail; position++) {
            if (items[index(position)] instanceof CoreEvent event) {
                action.accept(event);
            }
        }
    }

    private int index(int position) {
        return position & (items.length - 1);
    }

    /** Closes the gaps, in place if the capacity stays. */
    private void rebuild(int capacity) {
        @Nullable Object[] target = capacity == items.length ? items : new Object[capacity];
        int next = head;
        for (int position = head; position != tail; position++) {
            Object item = items[index(position)];
            items[index(position)] = null;
            if (item instanceof CoreEvent event) {
                event.noteActive(event.activePriority(), next);
            }
            if (item != null) {
                target[next++ & (capacity - 1)] = item;
            }
        }
        items = target;
        tail = next;
    }
}
