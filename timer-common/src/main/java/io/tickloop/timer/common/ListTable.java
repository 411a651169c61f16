package io.tickloop.timer.common;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the open lists by duration or by id, in O(1) on average. A list that is closed becomes a spare for any
 * duration, so the table grows with the number of lists open at once, not with the durations ever seen. It keeps no
 * order and is not thread-safe.
 */
final class ListTable {
    /** Bounds the time to rehash, and the memory that spares keep. With more, few nodes would share a list anyway. */
    static final int MAXIMUM_LISTS = 1024;

    private static final int NO_ID = 0;
    private static final int INITIAL_LENGTH = 4;

    /** 2^64 over the golden ratio. Durations are round numbers, so their low bits alone would collide. */
    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private @Nullable DurationList[] byId = new DurationList[INITIAL_LENGTH];
    private int[] chains = new int[INITIAL_LENGTH];
    private int highestId;
    private int firstSpare = NO_ID;
    private int openCount;

    ListTable() {
        // This loads the class of lists, which allocates. Otherwise a poll would, with a node already taken out.
        reserveSpare();
    }

    int openCount() {
        return openCount;
    }

    boolean isFull() {
        return openCount == MAXIMUM_LISTS;
    }

    /** Counts the open lists and the spares. */
    int retainedCount() {
        return highestId;
    }

    DurationList get(int id) {
        return Objects.requireNonNull(byId[id]);
    }

    @Nullable
    DurationList find(long duration) {
        for (int id = chains[chainOf(duration)]; id != NO_ID; id = get(id).nextId) {
            if (get(id).duration == duration) {
                return get(id);
            }
        }
        return null;
    }

    /** Returns the list that the next {@link #openSpare} opens, in a table that is not full. Only this allocates. */
    DurationList reserveSpare() {
        if (firstSpare == NO_ID) {
            if (highestId + 1 == byId.length) {
                grow();
            }
            DurationList list = new DurationList();
            highestId++;
            list.id = highestId;
            byId[highestId] = list;
            firstSpare = list.id;
        }
        return get(firstSpare);
    }

    void openSpare(long duration) {
        DurationList list = get(firstSpare);
        firstSpare = list.nextId;
        list.duration = duration;
        chain(list);
        openCount++;
    }

    void close(DurationList list) {
        unchain(list);
        list.nextId = firstSpare;
        firstSpare = list.id;
        openCount--;
    }

    /** Shows each list that has entries. */
    void forEach(Consumer<DurationList> action) {
        for (int id = 1; id <= highestId; id++) {
            if (!get(id).isEmpty()) {
                action.accept(get(id));
            }
        }
    }

    private void chain(DurationList list) {
        int chain = chainOf(list.duration);
        list.nextId = chains[chain];
        chains[chain] = list.id;
    }

    private void unchain(DurationList list) {
        int chain = chainOf(list.duration);
        if (chains[chain] == list.id) {
            chains[chain] = list.nextId;
            return;
        }
        DurationList before = get(chains[chain]);
        while (before.nextId != list.id) {
            before = get(before.nextId);
        }
        before.nextId = list.nextId;
    }

    private int chainOf(long duration) {
        return (int) ((duration * HASH_MULTIPLIER) >>> Long.numberOfLeadingZeros(chains.length - 1L));
    }

    /** There is no spare when the table grows, so every list is open. */
    private void grow() {
        int[] newChains = new int[2 * byId.length];
        byId = Arrays.copyOf(byId, newChains.length);
        chains = newChains;
        for (int id = 1; id <= highestId; id++) {
            chain(get(id));
        }
    }
}
