package io.tickloop.core;

import io.tickloop.core.support.JvmExit;

/**
 * The threads that wait for the end of one run of an event's callback. A waiter cancels and signs in under the loop's
 * lock, so the loop finds it when that run is over, and cancels for it whatever the callback has added meanwhile.
 */
final class CancelWaiters {
    private final CoreEvent event;

    // Guarded by this object's monitor, so that the loop never cancels for a waiter who has left and added anew.
    private int count;
    private boolean over;
    private boolean cancelledByLoop;

    private CancelWaiters(CoreEvent event) {
        this.event = event;
    }

    /** For any thread but the loop's. */
    static boolean cancelAndWait(CoreEvent event) throws InterruptedException {
        Engine engine = event.options.engine;
        CancelWaiters waiters;
        boolean cancelled;
        engine.lock.lock();
        try {
            waiters = event.running ? of(event) : null;
            cancelled = engine.levels.index.cancel(event);
            if (waiters != null) {
                waiters.signIn();
            }
        } finally {
            engine.lock.unlock();
        }
        if (cancelled) {
            engine.alarm.wake();
        }
        try {
            return (waiters != null && waiters.await()) || cancelled;
        } finally {
            event.afterCancel();
        }
    }

    private static CancelWaiters of(CoreEvent event) {
        Options options = event.ownOptions();
        if (options.waiters == null) {
            options.waiters = new CancelWaiters(event);
        }
        return options.waiters;
    }

    private synchronized void signIn() {
        count++;
    }

    /** Returns whether the loop has cancelled something for this waiter. */
    private synchronized boolean await() throws InterruptedException {
        try {
            while (!over) {
                wait(JvmExit.POLL_MILLIS);
                if (Thread.interrupted()) {
                    throw new InterruptedException(); // It came while this thread waited for the monitor.
                }
                if (!over && JvmExit.isCalledBy(event.options.engine.lifecycle.loopThread())) {
                    break;
                }
            }
            return cancelledByLoop;
        } finally {
            count--;
            cancelledByLoop = false;
        }
    }

    /** Called under the loop's lock. */
    synchronized void afterCallback() {
        event.options.waiters = null;
        over = true;
        notifyAll();
        if (count > 0 && Word.isPending(event.disarm()) && !event.options.engine.lifecycle.isClosed()) {
            cancelledByLoop = true;
            event.options.engine.followWithoutFail(event);
        }
    }
}
