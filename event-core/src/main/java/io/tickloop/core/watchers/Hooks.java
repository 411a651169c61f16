package io.tickloop.core.watchers;

import io.tickloop.core.engine.ActiveQueues;
import io.tickloop.core.engine.CoreEvent;
import io.tickloop.core.engine.Dispatcher;
import io.tickloop.core.engine.EventIndex;
import io.tickloop.core.engine.Source;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The prepare, check and idle callbacks that are added. It belongs to the loop's thread. The lists are replaced rather
 * than changed, so a hook may add and cancel hooks while its list is being run.
 */
public final class Hooks implements Source {
    private final Dispatcher dispatcher;
    private final EventIndex index;
    private final ActiveQueues active;

    private List<HookEvent> prepare = List.of();
    private List<HookEvent> check = List.of();
    private List<HookEvent> idle = List.of();

    public Hooks(Dispatcher dispatcher, EventIndex index, ActiveQueues active) {
        this.dispatcher = dispatcher;
        this.index = index;
        this.active = active;
    }

    void syncRegistration(HookEvent hook) {
        switch (hook.phase) {
            case PREPARE -> prepare = updated(prepare, hook);
            case CHECK -> check = updated(check, hook);
            case IDLE -> idle = updated(idle, hook);
        }
    }

    private static List<HookEvent> updated(List<HookEvent> hooks, HookEvent hook) {
        boolean watching = hook.isWatching();
        if (watching == hooks.contains(hook)) {
            return hooks;
        }
        return watching
                ? Stream.concat(hooks.stream(), Stream.of(hook)).toList()
                : hooks.stream().filter(other -> !other.equals(hook)).toList();
    }

    public void runPrepare() {
        run(prepare);
    }

    public void runCheck() {
        run(check);
    }

    private void run(List<HookEvent> hooks) {
        for (int i = 0; i < hooks.size(); i++) {
            dispatcher.runHook(hooks.get(i));
        }
    }

    public boolean hasIdle() {
        return !idle.isEmpty();
    }

    /** Activates the idle callbacks that are more urgent than everything else that waits to run. */
    public void activateIdle() {
        int busyFrom = active.mostUrgent();
        for (int i = 0; i < idle.size(); i++) {
            HookEvent hook = idle.get(i);
            if (hook.details().priority < busyFrom) {
                index.trigger(hook, 0);
            }
        }
    }

    @Override
    public void forEach(Consumer<CoreEvent> action) {
        Stream.of(prepare, check, idle).flatMap(List::stream).forEach(action);
    }

    @Override
    public void close() {
        prepare = List.of();
        check = List.of();
        idle = List.of();
    }
}
