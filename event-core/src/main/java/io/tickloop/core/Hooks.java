package io.tickloop.core;

import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The prepare, check and idle callbacks that are added. It needs the loop's lock. The arrays are replaced rather
 * than changed, so a hook may add and cancel hooks while its array is being run.
 */
final class Hooks {
    private static final HookEvent[] NONE = {};

    private final Dispatcher dispatcher;

    private final Levels levels;

    private HookEvent[] prepare = NONE;
    private HookEvent[] check = NONE;
    private HookEvent[] idle = NONE;
    private int resting;

    Hooks(Engine engine) {
        this.dispatcher = engine.dispatcher;
        this.levels = engine.levels;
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

    void runPrepare() {
        run(prepare);
    }

    void runCheck() {
        run(check);
    }

    private void run(HookEvent[] hooks) {
        for (HookEvent hook : hooks) {
            dispatcher.runHook(hook);
        }
    }

    boolean hasIdle() {
        return idle.length > 0;
    }

    /** Lets the idle callbacks run that are more urgent than everything else that waits to. */
    void triggerIdle() {
        if (idle.length == 0 && resting == 0) {
            return;
        }
        int busyFrom = levels.firstWaitingPriority(); // That also ends the rests that are over.
        for (HookEvent hook : idle) {
            if (hook.options.level.priority < busyFrom && hook.isWatching()) {
                levels.index.trigger(hook, 0);
            }
        }
    }

    void forEach(Consumer<Object> action) {
        Stream.of(prepare, check, idle).flatMap(Stream::of).forEach(action);
    }

    void close() {
        prepare = NONE;
        check = NONE;
        idle = NONE;
    }
}
