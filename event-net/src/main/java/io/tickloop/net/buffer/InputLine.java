package io.tickloop.net.buffer;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The connections of a {@link Budget} that hold the beginning of a long message, oldest first. While the budget is
 * tight, only the first few may read. Room is set aside for those to finish, so memory never fills with parts of
 * messages of which none can be completed.
 *
 * <p>It is thread-safe. It wakes a connection before it changes that one's place, since waking can run out of memory,
 * and the connection then waits for the monitor.
 */
public final class InputLine {
    private final Budget budget;
    private final Set<Place> front = new LinkedHashSet<>();
    private final Set<Place> behind = new LinkedHashSet<>();

    /** The places behind the front that have been refused a read. */
    private final Set<Place> waiting = new LinkedHashSet<>();

    /** What is not set aside for the front. The first place may take more than there is. */
    private long room;

    /** One connection's place. */
    public final class Place {
        private final long longestMessage;
        private final Runnable wake;

        private Place(long longestMessage, Runnable wake) {
            this.longestMessage = longestMessage;
            this.wake = wake;
        }

        /** Returns whether it may read now. If not, it is woken when it may. */
        public boolean askToRead() {
            synchronized (InputLine.this) {
                if (!budget.isTight() || front.contains(this)) {
                    return true;
                }
                if (waiting.isEmpty()) {
                    // Those that are too slow have to find out that it matters now.
                    front.forEach(place -> place.wake.run());
                }
                waiting.add(this);
                return false;
            }
        }

        public boolean isWaiting() {
            synchronized (InputLine.this) {
                return waiting.contains(this);
            }
        }

        /** Whether it may read, and others wait for it. */
        public boolean holdsOthersUp() {
            synchronized (InputLine.this) {
                return !waiting.isEmpty() && front.contains(this);
            }
        }

        /** It can be repeated. */
        public void leave() {
            synchronized (InputLine.this) {
                room += front.remove(this) ? longestMessage : 0;
                behind.remove(this);
                waiting.remove(this);
                moveUp();
            }
        }
    }

    InputLine(Budget budget, long room) {
        this.budget = budget;
        this.room = room;
    }

    /** Returns a place that has yet to {@link #join}. */
    public Place newPlace(long longestMessage, Runnable wake) {
        return new Place(longestMessage, wake);
    }

    public synchronized void join(Place place) {
        behind.add(place);
        moveUp();
    }

    private void moveUp() {
        for (Iterator<Place> places = behind.iterator(); places.hasNext(); ) {
            Place next = places.next();
            if (!front.isEmpty() && next.longestMessage > room) {
                return;
            }
            if (!waiting.isEmpty()) {
                next.wake.run();
            }
            front.add(next);
            room -= next.longestMessage;
            places.remove();
            waiting.remove(next);
        }
    }

    /** Lets all read, since the budget is no longer tight. */
    synchronized void open() {
        waiting.forEach(place -> place.wake.run());
        waiting.clear();
    }
}
