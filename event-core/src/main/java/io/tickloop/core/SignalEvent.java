package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.monitor.EventKind;
import io.tickloop.core.signal.ProcessSignal;
import io.tickloop.core.signal.SignalListener;
import io.tickloop.core.support.Reasons;

/**
 * An event that watches a signal. It subscribes on the thread that adds it, so that no signal falls between the add and
 * the loop's next turn.
 */
final class SignalEvent extends WatcherEvent<Watcher> implements SignalListener {
    final ProcessSignal signal;

    private final SignalSource source;
    private final Callback<? super Watcher> callback;

    /** Signals that come faster than the loop takes them in count as one. */
    private volatile boolean raised;

    SignalEvent(Engine engine, SignalSource source, String name, Callback<? super Watcher> callback) {
        super(engine, EventKind.SIGNAL, true);
        this.source = source;
        this.signal = new ProcessSignal(name);
        this.callback = callback;
    }

    @Override
    Watcher self() {
        return this;
    }

    @Override
    void beforeAdd() {
        source.subscribe(this); // Before the word changes, since the JVM may refuse.
    }

    @Override
    void afterAdd() {
        afterCancel(); // The add may have failed, or a cancel on another thread may have come in between.
    }

    @Override
    void afterCancel() {
        try {
            source.sync(this);
        } catch (OutOfMemoryError full) {
            resubmit(); // The change stands, and the loop does the rest.
        }
    }

    @Override
    public void signalled() {
        raised = true;
        resubmit();
    }

    @Override
    void syncSource() {
        source.sync(this); // The adding or cancelling thread has seen to that, unless it ran out of memory.
        if (raised) {
            raised = false;
            try {
                options.index.trigger(this, Reasons.SIGNAL);
            } catch (OutOfMemoryError full) {
                raised = true;
                throw full;
            }
        }
    }

    @Override
    void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    String describe() {
        return signal.toString();
    }
}
