package io.tickloop.core;

import io.tickloop.Event;
import io.tickloop.core.dispatch.Dispatch;
import io.tickloop.core.io.IoTable;
import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Errors;
import io.tickloop.core.support.HeapReserve;
import io.tickloop.core.support.LoopClock;
import io.tickloop.core.support.Settings;
import io.tickloop.core.support.Source;
import io.tickloop.core.watchers.Hooks;
import io.tickloop.core.watchers.SignalSource;
import io.tickloop.core.watchers.WallTimers;
import java.io.IOException;
import java.util.function.Consumer;

/** The places in which one base keeps its events. Other threads only pass them on to the events that they create. */
final class Sources {
    final SignalSource signals;
    final Hooks hooks;
    final WallTimers wallTimers;
    final IoTable io;

    /** Watchers come first, so that a million timers do not crowd them out of a dump. */
    private final Source[] all;

    private final Errors errors;

    Sources(Dispatch dispatch, OpenBackend backend, LoopClock clock, Errors errors, Settings settings) {
        signals = new SignalSource(dispatch.index);
        hooks = new Hooks(dispatch.dispatcher, dispatch.index, dispatch.levels);
        wallTimers = new WallTimers(dispatch.index, dispatch.levels, dispatch.backoff, settings);
        io = new IoTable(backend, dispatch.index, dispatch.backoff, clock);
        all = new Source[] {signals, hooks, wallTimers, io, dispatch.levels};
        this.errors = errors;
    }

    void forEach(Consumer<Event> action) {
        for (Source source : all) {
            source.forEach(action);
        }
    }

    /** Closes the timers first, since their memory may be what the others need. */
    void close() {
        for (int i = all.length - 1; i >= 0; i--) {
            try {
                close(all[i]);
            } catch (Throwable error) {
                errors.loopFailed(error);
            }
        }
    }

    private static void close(Source source) throws IOException {
        try {
            source.close();
        } catch (OutOfMemoryError error) {
            HeapReserve.releaseForClose();
            source.close();
        }
    }
}
