package io.tickloop.net;

import io.tickloop.net.time.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A timeout for a connection that carries no bytes, which spares a {@link SlowPeer}. It is the loop's. */
final class SilenceTimer extends Deadline {
    private int bytesSeen;

    /** Null unless the deadline has passed since the last byte. */
    private @Nullable SlowPeer slowPeer;

    SilenceTimer(Requests requests, Duration timeout) {
        super(requests.base(), timeout, requests);
    }

    /**
     * Lets it run or stand still.
     *
     * @param bytes a count whose every change restarts it
     */
    void update(boolean run, int bytes) {
        boolean moved = bytes != bytesSeen;
        update(run, moved);
        bytesSeen = bytes;
        if (moved) {
            slowPeer = null;
        }
    }

    void restart() {
        update(true, true);
        slowPeer = null;
    }

    /** Whether the time has passed, and only progress that the loop has not heard of can still save the connection. */
    boolean isLate() {
        return hasPassed();
    }

    /** Whether the kernel has been asked, and will wake the connection. */
    boolean isAsking() {
        return slowPeer != null && slowPeer.isAsking();
    }

    /** Whether the timeout is to act now. It is for a timer that runs, once the socket has been tried. */
    boolean expires(Driver driver) {
        if (!isLate()) {
            return false;
        }
        if (slowPeer == null) {
            slowPeer = SlowPeer.of(driver);
        }
        return !slowPeer.putsOff(this);
    }
}
