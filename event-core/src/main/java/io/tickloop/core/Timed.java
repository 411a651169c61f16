package io.tickloop.core;

import io.tickloop.core.support.Classes;
import io.tickloop.core.support.Reasons;
import io.tickloop.spi.TimerNode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * What can be in a timer queue: an event, or an executor's task. One word is the truth about it, and any thread changes
 * that by compare-and-set. The loop's structures only <em>follow</em> the word, and may lag behind it.
 *
 * <p>The abstract methods are the loop's side, in the order of a timer's life. All but {@link #perform} are called
 * under the loop's lock, and one that runs out of memory can be repeated.
 */
abstract class Timed extends TimerNode {
    /** From {@link #claim}: another thread has come first. */
    static final int NO_RUN = -1;

    /**
     * Until the optimising JIT has compiled its caller, each use of a VarHandle runs a chain of the JDK's methods,
     * whose profile counters all threads fight over. An updater's chain is far shorter, which a new JVM's lateness
     * shows.
     */
    private static final AtomicLongFieldUpdater<Timed> UPDATER = AtomicLongFieldUpdater.newUpdater(Timed.class, "word");

    /**
     * For where an updater would cost a tenth of the call: it has no plain store, and is not inlined into a deep
     * callback.
     */
    static final VarHandle WORD = Classes.field(MethodHandles.lookup(), Timed.class, "word", long.class);

    /** A {@linkplain Word deadline and flags}. */
    private volatile long word;

    final long word() {
        return word;
    }

    final boolean replace(long expected, long next) {
        return UPDATER.compareAndSet(this, expected, next);
    }

    /** Sets the word of one that no other thread knows of yet. */
    final void initialise(long first) {
        WORD.set(this, first);
    }

    /** For any thread: when the loop has to have followed the word, or {@link Word#NOT_ADDED} if it is a cancel. */
    abstract long wakeBy();

    /** Called for its entry in a lane. It follows the word, and returns whether it waits for anything. */
    abstract boolean takeIn();

    /** On a closed base, and for the thread that has just added it: whether it has not run, and now never will. */
    abstract boolean isDroppedByClose();

    /** Makes the loop's structures agree with the word. */
    abstract void follow();

    /**
     * Called as it comes out of the level's timer queue. Returns whether it is due, and was filed in the right place.
     */
    abstract boolean leaveQueue(Level level, long dueBy);

    /**
     * Takes a run with one compare-and-set, after which no cancel can stop it.
     *
     * @param now the time up to which its lateness counts
     * @return the {@link Reasons}, or {@link #NO_RUN}
     */
    abstract int claim(long now);

    /** Carries out the run, without the lock. */
    abstract void perform(int reasons) throws Exception;

    /** Ends the run. It needs no memory. */
    abstract void finish();
}
