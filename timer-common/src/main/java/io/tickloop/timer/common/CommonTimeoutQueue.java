package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the nodes that share a duration in one sorted list, and all others in a general queue. Adding, moving, removing
 * and expiring a listed node take O(1), plus one operation of the general queue when a list's first entry changes. All
 * nodes come out in one order: by deadline, equal deadlines by order. It is not thread-safe.
 *
 * <p>A list stays sorted because a node that would not be its last goes to the general queue instead. Each list is
 * itself a node of the general queue, with the key of its first entry, so the general queue alone decides what is next.
 * There are {@value ListTable#MAXIMUM_LISTS} lists at most, and the nodes of further durations go to the general queue.
 *
 * @param <N> the type of its nodes
 */
final class CommonTimeoutQueue<N extends TimerNode> implements TimerQueue<N> {
    private final ListTable lists = new ListTable();
    private final Entries entries = new Entries(lists);
    private final GeneralQueue general;
    private int size;

    CommonTimeoutQueue(TimerQueue<TimerNode> general) {
        this.general = new GeneralQueue(general, entries, lists);
    }

    @Override
    public void add(N node, long deadline, long order) {
        general.recover();
        int slot = node.slot();
        if (isListed(node)) {
            general.addFromOutside(node, deadline, order);
            discard(-slot);
        } else {
            general.add(node, deadline, order);
            size += slot == TimerNode.NO_SLOT ? 1 : 0;
        }
    }

    @Override
    public void addCommon(N node, long deadline, long order, long duration) {
        general.recover();
        DurationList list = lists.find(duration);
        if (list == null ? lists.isFull() : entries.isAfter(list.last, deadline, order)) {
            add(node, deadline, order);
        } else if (isListed(node)) {
            moveToEnd(list != null ? list : open(duration, deadline, order), node, deadline, order);
        } else {
            entries.reserve();
            append(list != null ? list : open(duration, deadline, order), node, deadline, order);
        }
    }

    @Override
    public boolean remove(N node) {
        if (isListed(node)) {
            removeListed(node);
        } else if (!node.isQueued() || !general.remove(node)) {
            return false;
        }
        size--;
        return true;
    }

    @Override
    public boolean prepare(long now) {
        return general.prepare(now);
    }

    @Override
    public @Nullable N poll(long now) {
        TimerNode first = general.poll(now);
        if (first == null) {
            return null;
        }
        if (first instanceof DurationList list) {
            first = entries.node(list.first);
            removeListed(first);
        }
        size--;
        return cast(first);
    }

    @Override
    public long nextDeadline() {
        return size == 0 ? NEVER : general.nextDeadline();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        general.forEach(node -> {
            if (!(node instanceof DurationList)) {
                action.accept(cast(node));
            }
        });
        lists.forEach(list -> {
            for (int entry = list.first; entry > 0; entry = entries.next(entry)) {
                action.accept(cast(entries.node(entry)));
            }
        });
    }

    /** Counts the entries and lists that it has room for. */
    int capacity() {
        return entries.capacity() + lists.retainedCount();
    }

    private static boolean isListed(TimerNode node) {
        return node.slot() < 0 && node.slot() != GeneralQueue.HELD_SLOT;
    }

    /** Opens a list for an entry that the caller is about to append. */
    private DurationList open(long duration, long deadline, long order) {
        DurationList list = lists.reserveSpare();
        general.add(list, deadline, order);
        lists.openSpare(duration);
        return list;
    }

    /** Appends a node that is in no list, for which an entry is reserved. */
    private void append(DurationList list, N node, long deadline, long order) {
        if (node.isQueued()) {
            takeFromGeneral(node, list);
        } else {
            size++;
        }
        node.setOrder(order);
        entries.append(list, entries.claim(node), deadline);
    }

    /** If that fails, it closes a list that was opened only for this node. */
    private void takeFromGeneral(N node, DurationList destination) {
        try {
            general.remove(node);
        } catch (RuntimeException | Error failure) {
            if (destination.isEmpty()) {
                general.refile(destination);
            }
            throw failure;
        }
    }

    private void moveToEnd(DurationList list, N node, long deadline, long order) {
        int entry = -node.slot();
        DurationList changed = entries.unlink(entry);
        node.setOrder(order);
        entries.append(list, entry, deadline);
        if (changed != null) {
            general.refile(changed);
        }
    }

    private void removeListed(TimerNode node) {
        int entry = -node.slot();
        node.setSlot(TimerNode.NO_SLOT);
        discard(entry);
    }

    private void discard(int entry) {
        DurationList changed = entries.unlink(entry);
        entries.release(entry);
        if (changed != null) {
            general.refile(changed);
        }
    }

    @SuppressWarnings("unchecked") // Every node but a DurationList came through a method that takes an N.
    private N cast(TimerNode node) {
        return (N) node;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        int[] entryCount = {0};
        int[] plainCount = {0};
        lists.forEach(list -> entryCount[0] += checkList(list));
        general.forEach(node -> plainCount[0] += node instanceof DurationList ? 0 : 1);
        check(entryCount[0] == entries.size(), "each entry is in one list");
        check(entryCount[0] + plainCount[0] == size, "each node is counted");
        for (int id = 1; id <= lists.retainedCount(); id++) {
            DurationList list = lists.get(id);
            boolean open = list.equals(lists.find(list.duration));
            check(list.unfiled || open != list.isEmpty(), "a list is open while it has entries");
            check(list.unfiled || open == list.isQueued(), "the open lists are in the general queue");
        }
    }

    private int checkList(DurationList list) {
        check(list.equals(lists.find(list.duration)), "a list is found by its duration");
        check(list.unfiled || list.order() == entries.node(list.first).order(), "a list stands for its first entry");
        int count = 0;
        int previous = -list.id;
        for (int entry = list.first; entry > 0; entry = entries.next(entry)) {
            TimerNode node = entries.node(entry);
            check(node.slot() == -entry && entries.previous(entry) == previous, "links and slots agree");
            check(
                    previous < 0 || !entries.isAfter(previous, entries.deadline(entry), node.order()),
                    "a list is sorted");
            previous = entry;
            count++;
        }
        check(list.last == previous && entries.next(previous) == -list.id, "a list ends at its last entry");
        return count;
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
