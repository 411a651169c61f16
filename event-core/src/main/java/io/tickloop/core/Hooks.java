package io.tickloop.core;

import java.util.List;
import java.util.function.Consumer;

/**
 * The prepare, check and idle callbacks that are added. It needs the loop's lock. Their array is replaced rather
 * than changed, so a hook may add and cancel hooks while it is being run.
 */
final class Hooks {
    private static final HookEvent[] NONE = {};

    private final Dispatcher dispatcher;

    private final Levels levels;

    private HookEvent[] added = NONE;
    private int idle;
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
        var changed = new HookEvent[added.length + (hook.listed ? -1 : 1)];
        int count = 0;
        for (HookEvent other : added) {
            if (!other.equals(hook)) {
                changed[count++] = other;
            }
        }
        if (!hook.listed) {
            changed[count] = hook;
        }
        idle += hook.phase == HookEvent.Phase.IDLE ? changed.length - added.length : 0;
        added = changed;
        hook.listed = !hook.listed;
    }

    /** Runs the prepare or the check callbacks. */
    void run(HookEvent.Phase phase) {
        for (HookEvent hook : added) {
            if (hook.phase == phase) {
                dispatcher.runHook(hook);
            }
        }
    }

    boolean hasIdle() {
        return idle > 0;
    }

    /** Lets the idle callbacks run that are more urgent than everything else that waits to. */
    void triggerIdle() {
        if (idle == 0 && resting == 0) {
            return;
        }
        int busyFrom = levels.firstWaitingPriority(); // That also ends the rests that are over.
        for (HookEvent hook : added) {
            if (hook.phase == HookEvent.Phase.IDLE && hook.options.level.priority < busyFrom && hook.isWatching()) {
                levels.index.trigger(hook, 0);
            }
        }
    }

    void forEach(Consumer<Object> action) {
        List.of(added).forEach(action);
    }

    void close() {
        added = NONE;
    }
}
