package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The wrapped queue, which holds the plain nodes and one stand-in for each list, made safe against an add or a remove
 * that throws. Each operation is one of that queue's, except after such a failure. It is not thread-safe.
 *
 * <p>A list whose first entry has changed must be filed again, also in a poll, which may not fail. If the queue throws,
 * the list stays <em>unfiled</em>, and so does every list that changes afterwards: a second try could cost another full
 * garbage collection. Polls then merge the unfiled lists with the queue, in time linear in the number of those lists.
 * The next add calls {@link #recover} first, and fails if that does.
 *
 * <p>A queue cannot be peeked at, so breaking a tie with an unfiled list means taking a node out and <em>holding</em>
 * it here. Nothing is added before recovery, so the held node precedes all in the queue, and one place is enough.
 */
final class GeneralQueue {
    /** The slot of the held node, which is below that of every listed node. */
    static final int HELD_SLOT = Integer.MIN_VALUE;

    private final TimerQueue<TimerNode> queue;
    private final Entries entries;
    private final ListTable lists;

    /** The start of a chain, which is empty unless there was a failure. An unfiled list may be empty or queued. */
    private @Nullable DurationList firstUnfiled;

    private @Nullable TimerNode held;
    private long heldDeadline;

    GeneralQueue(TimerQueue<TimerNode> queue, Entries entries, ListTable lists) {
        this.queue = queue;
        this.entries = entries;
        this.lists = lists;
    }

    /** Puts back what a failure has left outside the queue. If it throws, nothing is lost. */
    void recover() {
        if (firstUnfiled == null) {
            return;
        }
        TimerNode node = held;
        if (node != null) {
            addFromOutside(node, heldDeadline, node.order());
            held = null;
        }
        for (DurationList list = firstUnfiled; list != null; list = firstUnfiled) {
            file(list);
            firstUnfiled = list.nextUnfiled;
            list.nextUnfiled = null;
            list.unfiled = false;
        }
    }

    /** Adds or moves a node whose slot is not negative. It comes after {@link #recover}. */
    void add(TimerNode node, long deadline, long order) {
        queue.add(node, deadline, order);
    }

    /** Adds a node whose slot is negative. The node keeps that slot if the add fails. */
    void addFromOutside(TimerNode node, long deadline, long order) {
        int slot = node.slot();
        node.setSlot(TimerNode.NO_SLOT);
        try {
            queue.add(node, deadline, order);
        } catch (RuntimeException | Error failure) {
            node.setSlot(slot);
            throw failure;
        }
    }

    /** Removes a node that is not in a list. */
    boolean remove(TimerNode node) {
        if (node.slot() != HELD_SLOT) {
            return queue.remove(node);
        }
        releaseHeld();
        return true;
    }

    /** Takes note that a list has a new first entry, or none. It never throws. */
    void refile(DurationList list) {
        if (firstUnfiled != null) {
            markUnfiled(list);
            return;
        }
        try {
            file(list);
        } catch (RuntimeException | Error failure) {
            // The caller's change is made and stands. The next add meets the failure again, if it lasts.
            markUnfiled(list);
        }
    }

    boolean prepare(long now) {
        return queue.prepare(now);
    }

    /** Returns the first plain node or list, if it is due. The caller must {@link #refile} a list. */
    @Nullable
    TimerNode poll(long now) {
        return firstUnfiled == null ? queue.poll(now) : pollMerging(now);
    }

    long nextDeadline() {
        if (firstUnfiled == null) {
            return queue.nextDeadline();
        }
        long others = held == null ? queue.nextDeadline() : heldDeadline;
        DurationList list = earliestUnfiled();
        return list == null || others < deadline(list) ? others : deadline(list);
    }

    /** Shows the plain nodes, and the lists that are in the queue. */
    void forEach(Consumer<TimerNode> action) {
        queue.forEach(action);
        if (held != null) {
            action.accept(held);
        }
    }

    private void file(DurationList list) {
        if (list.isEmpty()) {
            queue.remove(list);
            lists.close(list);
        } else {
            queue.add(list, deadline(list), order(list));
        }
    }

    private void markUnfiled(DurationList list) {
        if (!list.unfiled) {
            list.unfiled = true;
            list.nextUnfiled = firstUnfiled;
            firstUnfiled = list;
        }
    }

    private @Nullable TimerNode pollMerging(long now) {
        while (held == null) {
            DurationList list = earliestUnfiled();
            boolean listIsDue = list != null && deadline(list) <= now;
            long limit = list != null && listIsDue ? deadline(list) : now;
            TimerNode earlier = listIsDue && limit != Long.MIN_VALUE ? queue.poll(limit - 1) : null;
            TimerNode node = earlier != null ? earlier : queue.poll(limit);
            if (node == null) {
                return listIsDue ? list : null;
            } else if (node instanceof DurationList polled) {
                markUnfiled(polled);
            } else if (listIsDue && earlier == null) {
                node.setSlot(HELD_SLOT);
                held = node;
                heldDeadline = limit;
            } else {
                return node;
            }
        }
        DurationList list = earliestUnfiled();
        if (list != null && !entries.isAfter(list.first, heldDeadline, held.order())) {
            return deadline(list) <= now ? list : null;
        }
        return heldDeadline <= now ? releaseHeld() : null;
    }

    private TimerNode releaseHeld() {
        TimerNode node = Objects.requireNonNull(held);
        node.setSlot(TimerNode.NO_SLOT);
        held = null;
        return node;
    }

    private @Nullable DurationList earliestUnfiled() {
        DurationList earliest = null;
        for (DurationList list = firstUnfiled; list != null; list = list.nextUnfiled) {
            if (!list.isEmpty() && (earliest == null || entries.isAfter(earliest.first, deadline(list), order(list)))) {
                earliest = list;
            }
        }
        return earliest;
    }

    private long deadline(DurationList list) {
        return entries.deadline(list.first);
    }

    private long order(DurationList list) {
        return entries.node(list.first).order();
    }
}
