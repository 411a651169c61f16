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
 *
 * @param <N> the type of its nodes
 */
final class CommonTimeoutQueue<N extends TimerNode> implements TimerQueue<N> {
    /** Room for this many entries is kept, so that modest lists can fill and drain without allocating. */
    private static final int RETAINED_CAPACITY = 1 << 14;

    /** Just over 64, so that what is left fits a 64th of the room and a drain allocates under half a byte a node. */
    private static final int SHRINK_FACTOR = 65;

    private final TimerQueue<TimerNode> general;
    private Entries entries = new Entries(0);
    private ListTable lists = new ListTable(0);

    CommonTimeoutQueue(TimerQueue<TimerNode> general) {
        this.general = general;
    }

    @Override
    public void add(N node, long deadline, long order) {
        if (isListed(node)) {
            moveToGeneral(node, deadline, order);
        } else {
            general.add(node, deadline, order);
        }
    }

    @Override
    public void addCommon(N node, long deadline, long order, long duration) {
        DurationList list = lists.find(duration);
        if (list != null && entries.isAfter(list.last, deadline, order)) {
            add(node, deadline, order);
        } else if (isListed(node)) {
            moveToEnd(list != null ? list : open(duration, deadline, order), node, deadline, order);
        } else {
            entries.reserve();
            if (list == null) {
                lists.reserveSpare();
            }
            general.remove(node);
            append(list != null ? list : open(duration, deadline, order), node, deadline, order);
        }
    }

    @Override
    public boolean remove(N node) {
        if (!isListed(node)) {
            return general.remove(node);
        }
        shrinkIfSparse();
        removeListed(node);
        return true;
    }

    @Override
    public @Nullable N poll(long now) {
        shrinkIfSparse();
        TimerNode first = general.poll(now);
        if (first instanceof DurationList list) {
            first = entries.node(list.first);
            removeListed(first);
        }
        return first == null ? null : cast(first);
    }

    @Override
    public long nextDeadline() {
        return general.nextDeadline();
    }

    @Override
    public int size() {
        return general.size() - lists.openCount() + entries.size();
    }

    @Override
    public void forEach(Consumer<? super N> action) {
        general.forEach(node -> {
            if (node instanceof DurationList list) {
                for (int entry = list.first; entry > 0; entry = entries.next(entry)) {
                    action.accept(cast(entries.node(entry)));
                }
            } else {
                action.accept(cast(node));
            }
        });
    }

    /** Counts the entries and lists that it has room for. */
    int capacity() {
        return entries.capacity() + lists.retainedCount();
    }

    private static boolean isListed(TimerNode node) {
        return node.slot() < 0;
    }

    /** Opens a list for an entry that the caller is about to append. */
    private DurationList open(long duration, long deadline, long order) {
        DurationList list = lists.reserveSpare();
        general.add(list, deadline, order);
        lists.openSpare(duration);
        return list;
    }

    private void append(DurationList list, N node, long deadline, long order) {
        node.setOrder(order);
        entries.append(list, entries.claim(node), deadline);
    }

    private void moveToEnd(DurationList list, N node, long deadline, long order) {
        int entry = -node.slot();
        DurationList changed = entries.unlink(entry, lists);
        node.setOrder(order);
        entries.append(list, entry, deadline);
        if (changed != null) {
            refile(changed);
        }
    }

    /** The node keeps its entry until the general queue has taken it, so that a failed add changes nothing. */
    private void moveToGeneral(N node, long deadline, long order) {
        shrinkIfSparse();
        int entry = -node.slot();
        node.setSlot(TimerNode.NO_SLOT);
        try {
            general.add(node, deadline, order);
        } catch (RuntimeException | Error failure) {
            node.setSlot(-entry);
            throw failure;
        }
        discard(entry);
    }

    private void removeListed(TimerNode node) {
        int entry = -node.slot();
        node.setSlot(TimerNode.NO_SLOT);
        discard(entry);
    }

    private void discard(int entry) {
        DurationList changed = entries.unlink(entry, lists);
        entries.release(entry);
        if (changed != null) {
            refile(changed);
        }
    }

    /** Tells the general queue that a list has a new first entry, or none. */
    private void refile(DurationList list) {
        if (list.isEmpty()) {
            general.remove(list);
            lists.close(list);
        } else {
            general.add(
                    list, entries.deadline(list.first), entries.node(list.first).order());
        }
    }

    /** Comes before a removal, so that running out of memory here loses no node. */
    private void shrinkIfSparse() {
        int capacity = entries.capacity();
        if (capacity > RETAINED_CAPACITY && entries.size() < capacity / SHRINK_FACTOR) {
            shrink();
        }
    }

    /** Also drops the spare lists, of which there is at most one more than there was room for entries. */
    private void shrink() {
        Entries newEntries = new Entries(entries.size());
        ListTable newLists = new ListTable(lists.openCount());
        lists.forEach(list -> {
            newLists.adopt(list);
            entries.transfer(list, newEntries);
        });
        entries = newEntries;
        lists = newLists;
    }

    @SuppressWarnings("unchecked") // Every node but a DurationList came through a method that takes an N.
    private N cast(TimerNode node) {
        return (N) node;
    }

    /** For tests: throws if the structure is broken. */
    void checkInvariants() {
        int[] listCount = {0};
        int[] entryCount = {0};
        lists.forEach(list -> {
            listCount[0]++;
            entryCount[0] += checkList(list);
        });
        check(listCount[0] == lists.openCount(), "no open list is empty");
        check(entryCount[0] == entries.size(), "each entry is in one list");
        general.forEach(node ->
                check(!(node instanceof DurationList list && list.isEmpty()), "no empty list is in the general queue"));
    }

    private int checkList(DurationList list) {
        check(list.equals(lists.find(list.duration)), "a list is found by its duration");
        check(list.isQueued() && list.order() == entries.node(list.first).order(), "a list stands for its first entry");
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
