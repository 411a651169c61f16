package io.tickloop.core.io;

import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.support.Reasons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of one watch, in a linked list, and the sum of what they want. It allocates nothing, and belongs to the
 * loop's thread.
 *
 * <p>A level-triggered channel is reported by every poll until it is read. If thousands of its events wait to run, they
 * must not all be visited each time. So the list begins with the events that have been told of the last report, and an
 * event goes to the back when it has run or changed.
 */
final class Members {
    /** An event's entry. */
    static final class Member {
        private final ChannelEvent event;
        private @Nullable IoWatch watch;
        private @Nullable Member previous;
        private @Nullable Member next;

        /** The {@link Reasons} for which it is counted. */
        private int wanted;

        Member(ChannelEvent event) {
            this.event = event;
        }

        boolean isListed() {
            return watch != null;
        }

        @Nullable
        IoWatch watch() {
            return watch;
        }

        int wanted() {
            return wanted;
        }

        /** Makes sure that it hears of the next report. */
        void noteRun() {
            if (watch != null && watch.members.onlyEvent == null) {
                watch.members.unlink(this);
                watch.members.append(this);
            }
        }
    }

    /** The event, if there is just one. Going through the list instead costs a cache miss. */
    private @Nullable ChannelEvent onlyEvent;

    private @Nullable Member first;
    private @Nullable Member last;

    /** The members before this one have been told of all the reasons in {@link #told}. */
    private @Nullable Member firstUntold;

    private int told;

    private int readers;
    private int writers;
    private int peerCloseWatchers;

    boolean isEmpty() {
        return first == null;
    }

    /** All that the events want, as {@link Reasons}. */
    int wanted() {
        return (readers > 0 ? Reasons.READ : 0)
                | (writers > 0 ? Reasons.WRITE : 0)
                | (peerCloseWatchers > 0 ? Reasons.PEER_CLOSED : 0);
    }

    /** Adds a member that is in no list. */
    void add(Member member, IoWatch watch, int wanted) {
        member.watch = watch;
        member.wanted = wanted;
        count(wanted, 1);
        append(member);
        noteOnlyEvent();
    }

    void remove(Member member) {
        count(member.wanted, -1);
        member.watch = null;
        member.wanted = 0;
        unlink(member);
        noteOnlyEvent();
    }

    /** Lets the events run for a report. If that runs out of memory, the next report goes on from there. */
    void trigger(EventIndex index, int reasons) {
        if (onlyEvent != null) {
            onlyEvent.trigger(index, reasons);
            return;
        }
        if ((reasons & ~told) != 0) {
            firstUntold = first;
        }
        told = reasons;
        for (Member member = firstUntold; member != null; member = member.next) {
            member.event.trigger(index, reasons);
            firstUntold = member.next;
        }
    }

    List<ChannelEvent> events() {
        List<ChannelEvent> events = new ArrayList<>();
        for (Member member = first; member != null; member = member.next) {
            events.add(member.event);
        }
        return events;
    }

    private void count(int wanted, int change) {
        readers += (wanted & Reasons.READ) != 0 ? change : 0;
        writers += (wanted & Reasons.WRITE) != 0 ? change : 0;
        peerCloseWatchers += (wanted & Reasons.PEER_CLOSED) != 0 ? change : 0;
    }

    private void noteOnlyEvent() {
        onlyEvent = first != null && first == last ? first.event : null;
        if (onlyEvent != null) {
            firstUntold = first; // Nothing keeps track of what a single event has been told.
        }
    }

    private void append(Member member) {
        member.previous = last;
        if (last == null) {
            first = member;
        } else {
            last.next = member;
        }
        last = member;
        if (firstUntold == null) {
            firstUntold = member;
        }
    }

    private void unlink(Member member) {
        if (member == firstUntold) {
            firstUntold = member.next;
        }
        if (member.previous == null) {
            first = member.next;
        } else {
            member.previous.next = member.next;
        }
        if (member.next == null) {
            last = member.previous;
        } else {
            member.next.previous = member.previous;
        }
        member.previous = null;
        member.next = null;
    }
}
