package io.tickloop.core.event;

import io.tickloop.MissedTicks;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The part of an event that plain one-shot timers do not need. They share instances which nobody writes to, one for the
 * base and one for each common timeout, and that keeps each of them at 56 bytes. An event gets its own when it first
 * differs.
 *
 * <p>Plain fields are written before a change of the state word, and read after it.
 */
public class Details {
    /** For {@link #period} and {@link #commonDuration}: there is none. */
    public static final long NONE = 0;

    /** For {@link #activationIndex}: it has none. */
    public static final int NO_INDEX = -1;

    private static final VarHandle ACTIVATION = Handles.field(MethodHandles.lookup(), "activation", Activation.class);

    protected final Engine engine;
    public final EventKind kind;
    public final boolean shared;

    public int priority;

    /** Where other threads put the event when they have changed it. */
    Lane lane;

    boolean persistent;
    public boolean daemon;
    public MissedTicks missedTicks = MissedTicks.SKIP;
    public long period = NONE;

    /** The common timeout of the last add. Racing adds may mix it up, which only changes the cost. */
    public long commonDuration = NONE;

    /** The index of its manual activation in the run queue. It belongs to the loop's thread. */
    public int activationIndex = NO_INDEX;

    /** Whether it is on the index's list of events to look at again, and the next there. These are the loop's too. */
    public boolean toRevisit;

    @Nullable
    public CoreEvent nextToRevisit;

    volatile @Nullable String name;

    /** The latest activation that is still on its way to that queue. */
    public volatile @Nullable Activation activation;

    /** The threads in {@code cancelAndWait}, once there has been one. */
    volatile @Nullable CancelWaiters cancelWaiters;

    /** For one-shot timers of the default priority. */
    protected Details(Engine engine, boolean shared) {
        this(engine, EventKind.TIMER, engine.inbox.timers, shared);
    }

    private Details(Engine engine, EventKind kind, Lane lane, boolean shared) {
        this.engine = engine;
        this.kind = kind;
        this.lane = lane;
        this.shared = shared;
        this.priority = engine.defaultPriority;
    }

    /** Leaves a newer activation alone. */
    public void forgetActivation(Activation arrived) {
        ACTIVATION.compareAndSet(this, arrived, (Activation) null);
    }

    static Details forWatcher(Engine engine, EventKind kind) {
        return new Details(engine, kind, engine.inbox.watchers, false);
    }

    /** For all plain timers with this common duration, or with {@link #NONE}. */
    static Details shared(Engine engine, long commonDuration) {
        var details = new Details(engine, true);
        details.commonDuration = commonDuration;
        return details;
    }

    /** A copy of shared details, for one timer to write to. */
    protected Details unshared() {
        var own = new Details(engine, false);
        own.commonDuration = commonDuration;
        return own;
    }
}
