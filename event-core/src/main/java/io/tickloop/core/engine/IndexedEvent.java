package io.tickloop.core.engine;

/**
 * The loop's own notes on where it keeps an event. They are in the narrowest types, and two of them share a field, so
 * that a timer stays at 56 bytes.
 */
abstract class IndexedEvent extends EventState {
    private static final short NOT_ACTIVE = -1;

    /** Any deadline fits an int in units of this many bits, which are a quarter of a second. */
    private static final int COARSE_BITS = 28;

    private static final int UNKNOWN = Integer.MAX_VALUE;

    byte countedAs = PendingCounts.IDLE;

    private short activePriority = NOT_ACTIVE;

    /** While it is active, its position in that queue. Otherwise the coarse deadline under which it is filed. */
    private int place = UNKNOWN;

    final boolean isActive() {
        return activePriority != NOT_ACTIVE;
    }

    final int activePriority() {
        return activePriority;
    }

    final int activePosition() {
        return place;
    }

    final void noteActive(int priority, int position) {
        activePriority = (short) priority;
        place = position;
    }

    final void noteInactive() {
        activePriority = NOT_ACTIVE;
        place = UNKNOWN;
    }

    final void noteFiledAt(long deadline) {
        if (!isActive()) {
            place = (int) (deadline >>> COARSE_BITS);
        }
    }

    /** Whether its entry in the timer queue is known to surface before this deadline, and so may stay where it is. */
    final boolean isFiledBefore(long deadline) {
        return isQueued() && !isActive() && place < (int) (deadline >>> COARSE_BITS);
    }
}
