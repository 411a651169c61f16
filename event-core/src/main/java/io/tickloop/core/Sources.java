package io.tickloop.core;

import io.tickloop.core.provider.OpenBackend;
import io.tickloop.core.support.Settings;
import io.tickloop.spi.Backend;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.time.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where one base keeps its watchers, and its backend. Each table is made when the first event of its kind is, by
 * whichever thread creates that, so a base with only timers loads none of them. The rest needs the loop's lock.
 */
final class Sources {
    private final Engine engine;
    private final OpenBackend backend;
    private final Poller poller;
    private final Clock wallClock;
    private final boolean timeIsVirtual;
    private final int batchLimit;

    private volatile @Nullable IoTable io;
    private volatile @Nullable Hooks hooks;
    private volatile @Nullable WallTimers wallTimers;
    private volatile @Nullable SignalSource signals;

    /** Takes the results of a wait for which there is no watch. */
    private static final class NoWatches implements Backend.Sink {
        static final Backend.Sink SINK = new NoWatches();

        @Override
        public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {}

        @Override
        public void closed(Watch watch) {}
    }

    Sources(Engine engine, OpenBackend backend, Settings settings) {
        this.engine = engine;
        this.backend = backend;
        poller = new Poller(backend.backend(), engine.lock);
        wallClock = settings.wallClock;
        timeIsVirtual = settings.clock != null && settings.clock.isVirtual();
        batchLimit = settings.batchLimit;
    }

    // ---- Any thread.

    IoTable io() {
        IoTable known = io;
        return known != null ? known : openIo();
    }

    private synchronized IoTable openIo() {
        if (io == null) {
            io = new IoTable(engine, backend, poller);
        }
        return io;
    }

    synchronized Hooks hooks() {
        if (hooks == null) {
            hooks = new Hooks(engine);
        }
        return hooks;
    }

    synchronized WallTimers wallTimers() {
        if (wallTimers == null) {
            wallTimers = new WallTimers(engine, wallClock, timeIsVirtual, batchLimit);
        }
        return wallTimers;
    }

    synchronized SignalSource signals() {
        if (signals == null) {
            signals = new SignalSource();
        }
        return signals;
    }

    // ---- The turn.

    @Nullable
    IoTable ioIfAny() {
        return io;
    }

    @Nullable
    Hooks hooksIfAny() {
        return hooks;
    }

    @Nullable
    WallTimers wallTimersIfAny() {
        return wallTimers;
    }

    boolean hasIdleHooks() {
        return hooks != null && hooks.hasIdle();
    }

    boolean hasIoChanges() {
        return io != null && io.hasChanges();
    }

    /** Whether a poll that does not wait is of any use. */
    boolean needsPoll() {
        return io != null && io.needsPoll();
    }

    /** When the loop has to poll at the latest. */
    long nextLookAtChannels() {
        return io == null ? TimerQueue.NEVER : io.nextLook();
    }

    /** Waits in the backend for up to the timeout. The caller read {@code now} before this call. */
    void poll(long timeout, long now) {
        if (io == null) {
            poller.await(timeout, NoWatches.SINK);
        } else {
            io.poll(timeout, now);
        }
    }

    /** Leaves the backend holding nothing that it need not, before the loop returns to its caller. */
    void settle() {
        if (io != null) {
            io.applyChanges();
            poller.flush();
        }
    }

    // ---- All of them.

    void forEach(Consumer<Object> action) {
        if (signals != null) {
            signals.forEach(action);
        }
        if (hooks != null) {
            hooks.forEach(action);
        }
        if (wallTimers != null) {
            wallTimers.forEach(action);
        }
        if (io != null) {
            io.forEach(action);
        }
    }

    /** Lets go of all watchers, and closes the backend. If it runs out of memory, it can be called again. */
    void close() throws IOException {
        if (signals != null) {
            signals.close();
        }
        if (hooks != null) {
            hooks.close();
        }
        if (wallTimers != null) {
            wallTimers.close();
        }
        if (io != null) {
            io.close();
        }
        backend.backend().close();
    }
}
