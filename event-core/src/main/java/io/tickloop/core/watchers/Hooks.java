package io.tickloop.core.watchers;

import io.tickloop.Event;
import io.tickloop.core.dispatch.Dispatcher;
import io.tickloop.core.dispatch.EventIndex;
import io.tickloop.core.dispatch.Levels;
import io.tickloop.core.support.Source;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The prepare, check and idle callbacks that are added. It belongs to the loop's thread. The arrays are replaced rather
 * than changed, so a hook may add and cancel hooks while its array is being run.
 */
public final class Hooks implements Source {
    private static final HookEvent[] NONE = {};

    private final Dispatcher dispatcher;
    private final EventIndex index;
    private final Levels levels;

    private HookEvent[] prepare = NONE;
    private HookEvent[] check = NONE;
    private HookEvent[] idle = NONE;
    private int resting;

    public Hooks(Dispatcher dispatcher, EventIndex index, Levels levels) {
        this.dispatcher = dispatcher;
        this.index = index;
        this.levels = levels;
    }

    void sync(HookEvent hook) {
        if (hook.isResting() != hook.countedAsResting) {
            hook.countedAsResting = !hook.countedAsResting;
            resting += hook.countedAsResting ? 1 : -1;
        }
        if (hook.isWatching() == hook.listed) {
            return;
        }
        if (hook.phase == HookEvent.Phase.PREPARE) {
            prepare = toggled(prepare, hook);
        } else if (hook.phase == HookEvent.Phase.CHECK) {
            check = toggled(check, hook);
        } else {
            idle = toggled(idle, hook);
        }
        hook.listed = !hook.listed;
    }

    private static HookEvent[] toggled(HookEvent[] hooks, HookEvent hook) {
        var changed = new HookEvent[hooks.length + (hook.listed ? -1 : 1)];
        int count = 0;
        for (HookEvent other : hooks) {
            if (!other.equals(hook)) {
                changed[count++] = other;
            }
        }
        if (!hook.listed) {
            changed[count] = hook;
        }
        return changed;
    }

    public void runPrepare() {
        run(prepare);
    }

    public void runCheck() {
        run(check);
    }

    private void run(HookEvent[] hooks) {
        for (HookEvent hook : hooks) {
            dispatcher.runHook(hook);
        }
    }

    public boolean hasIdle() {
        return idle.length > 0;
    }

    /** Whether there is an idle callback, or may be one once the due timers have been looked at. */
    public boolean mayHaveIdle() {
        return hasIdle() || resting > 0;
    }

    /** Activates the idle callbacks that are more urgent than everything else that waits to run. */
    public void activateIdle() {
        int busyFrom = levels.mostUrgent();
        for (HookEvent hook : idle) {
            if (hook.priority() < busyFrom && hook.isWatching()) {
                index.triggerIdle(hook);
            }
        }
    }

    @Override
    public void forEach(Consumer<Event> action) {
        Stream.of(prepare, check, idle).flatMap(Stream::of).forEach(action);
    }

    @Override
    public void close() {
        prepare = NONE;
        check = NONE;
        idle = NONE;
    }
}
