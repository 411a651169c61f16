package io.tickloop.timer.common;

import io.tickloop.spi.TimerNode;
import org.jspecify.annotations.Nullable;

/**
 * The ends of one duration's list of {@link Entries}. It is also the node that stands for the list in the general
 * queue, with the deadline and order of the first entry. It is not thread-safe.
 */
final class DurationList extends TimerNode {
    /** The delay that its entries share. */
    long duration;

    /** Its index in the {@link ListTable}, which is positive. */
    int id;

    /** The id of the next list in its hash chain, or of the next spare one. */
    int nextId;

    /** Whether the {@link GeneralQueue} has it in its chain of unfiled lists. */
    boolean unfiled;

    @Nullable
    DurationList nextUnfiled;

    int first = Entries.NONE;
    int last = Entries.NONE;

    boolean isEmpty() {
        return first == Entries.NONE;
    }
}
