package io.tickloop.core.event;

import io.tickloop.core.support.Latch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that wait for one event's callback to end.
 *
 * <p>A waiter signs in and then cancels. If the callback adds its event before that cancel, the cancel gets it. If
 * after, the loop sees the waiter and cancels for it before it shows the run as over. Waiters poll, because a
 * notification would cost every callback a fence.
 */
final class CancelWaiters {
    private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(10);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int PAUSES_PER_EXIT_CHECK = 50;

    // Guarded by this object's monitor, so that the loop never cancels for a waiter who has left and added anew.
    private int count;
    private boolean cancelledByLoop;

    static boolean cancelAndWait(CoreEvent event) throws InterruptedException {
        Details details = event.ownDetails();
        CancelWaiters waiters;
        synchronized (details) {
            waiters = details.cancelWaiters;
            if (waiters == null) {
                waiters = new CancelWaiters();
                details.cancelWaiters = waiters;
            }
        }
        return waiters.await(event);
    }

    private boolean await(CoreEvent event) throws InterruptedException {
        signIn();
        boolean cancelled = false;
        int longPauses = 0;
        try {
            cancelled = event.applyCancel();
            for (long pause = FIRST_PAUSE; event.isRunning(); pause = Math.min(2 * pause, LONGEST_PAUSE)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException("Interrupted while waiting for the callback of " + event);
                }
                if (pause == LONGEST_PAUSE && ++longPauses % PAUSES_PER_EXIT_CHECK == 0 && isExiting(event)) {
                    break;
                }
                LockSupport.parkNanos(event, pause);
            }
        } finally {
            cancelled |= signOut();
        }
        return cancelled;
    }

    /** A callback that has called {@link System#exit} never returns, and waits for the caller if that is a hook. */
    private static boolean isExiting(CoreEvent event) {
        return Latch.isExiting(event.engine().loopThread());
    }

    private synchronized void signIn() {
        count++;
    }

    private synchronized boolean signOut() {
        count--;
        boolean cancelled = cancelledByLoop;
        cancelledByLoop = false;
        return cancelled;
    }

    /** Called by the loop when the callback has returned. */
    synchronized void afterCallback(CoreEvent event) {
        if (count > 0 && event.applyCancel()) {
            cancelledByLoop = true;
        }
    }
}
