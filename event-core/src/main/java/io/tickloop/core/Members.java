package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.core.support.Reasons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of one watch, in a linked list, and the sum of what they want. It allocates nothing, and needs the
 * loop's lock. The list is part of the watch and its links are part of the events, so it costs no object.
 *
 * <p>A level-triggered channel is reported by every poll until it is read. If thousands of its events wait to run, they
 * must not all be visited each time. So the list begins with the events that have been told of the last report, and an
 * event goes to the back when it has run or changed.
 */
@SuppressWarnings("ReferenceEquality")
abstract class Members {
    /** Its {@code previous} is the last event. */
    @Nullable
    ChannelEvent first;

    /** The events before this one have been told of all the {@link Reasons} in {@link #told}. */
    private @Nullable ChannelEvent firstUntold;

    private byte told;

    private int readers;
    private int writers;
    private int peerCloseWatchers;

    final boolean hasEvents() {
        return first != null;
    }

    /** All that the events want, as {@link Reasons}. */
    final int wanted() {
        return (readers > 0 ? Reasons.READ : 0)
                | (writers > 0 ? Reasons.WRITE : 0)
                | (peerCloseWatchers > 0 ? Reasons.PEER_CLOSED : 0);
    }

    /** Adds an event that is in no list. */
    final void add(ChannelEvent event, int wanted) {
        event.watch = (IoWatch) this;
        event.listedFor = (byte) wanted;
        count(wanted, 1);
        append(event);
    }

    final void remove(ChannelEvent event) {
        count(event.listedFor, -1);
        event.listedFor = 0;
        unlink(event);
        if (!hasSeveral()) {
            firstUntold = first; // Nothing keeps track of what a single event has been told.
        }
    }

    /** Makes sure that an event which is about to run hears of the next report. */
    final void noteRun(ChannelEvent event) {
        if (hasSeveral()) {
            unlink(event);
            append(event);
        }
    }

    /** Lets the events run for a report. If that runs out of memory, the next report goes on from there. */
    final void trigger(Levels levels, int reasons) {
        if (first != null && first.next == null) {
            first.trigger(levels, reasons);
            return;
        }
        if ((reasons & ~told) != 0) {
            firstUntold = first;
        }
        told = (byte) reasons;
        for (ChannelEvent event = firstUntold; event != null; event = event.next) {
            event.trigger(levels, reasons);
            firstUntold = event.next;
        }
    }

    final List<ChannelEvent> events() {
        List<ChannelEvent> events = new ArrayList<>();
        for (ChannelEvent event = first; event != null; event = event.next) {
            events.add(event);
        }
        return events;
    }

    private void count(int wanted, int change) {
        readers += (wanted & Reasons.READ) != 0 ? change : 0;
        writers += (wanted & Reasons.WRITE) != 0 ? change : 0;
        peerCloseWatchers += (wanted & Reasons.PEER_CLOSED) != 0 ? change : 0;
    }

    private boolean hasSeveral() {
        return first != null && first.next != null;
    }

    private void append(ChannelEvent event) {
        if (first == null) {
            first = event;
        } else {
            ChannelEvent last = requireNonNull(first.previous);
            last.next = event;
            event.previous = last;
        }
        first.previous = event;
        if (firstUntold == null) {
            firstUntold = event;
        }
    }

    private void unlink(ChannelEvent event) {
        if (event == firstUntold) {
            firstUntold = event.next;
        }
        if (event == first) {
            first = event.next;
        } else {
            requireNonNull(event.previous).next = event.next;
        }
        ChannelEvent behind = event.next != null ? event.next : first;
        if (behind != null) {
            behind.previous = event.previous;
        }
        event.previous = null;
        event.next = null;
    }
}
