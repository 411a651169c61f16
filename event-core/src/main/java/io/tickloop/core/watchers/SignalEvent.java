package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.engine.Command;
import io.tickloop.core.engine.Engine;
import io.tickloop.core.engine.Reasons;
import io.tickloop.core.engine.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An event that watches a signal. It subscribes on the thread that adds it, so that no signal falls between the add and
 * the loop's next turn.
 */
public final class SignalEvent extends WatcherEvent<Watcher> {
    final ProcessSignal signal;
    private final Callback<? super Watcher> callback;
    private final AtomicBoolean onItsWay = new AtomicBoolean();

    public SignalEvent(Engine engine, ProcessSignal signal, Callback<? super Watcher> callback) {
        super(engine, EventKind.SIGNAL, true);
        this.signal = signal;
        this.callback = callback;
    }

    @Override
    public Watcher self() {
        return this;
    }

    @Override
    public void checkAdd() {
        Signals.subscribe(this); // Before the word changes, since the JVM may refuse.
    }

    @Override
    public void afterAdd() {
        Signals.syncRegistration(this); // A cancel on another thread may have come in between.
    }

    @Override
    public boolean cancel() {
        boolean wasPending = super.cancel();
        Signals.syncRegistration(this);
        return wasPending;
    }

    @Override
    public void syncRegistration() {
        // The adding or cancelling thread has seen to it.
    }

    /** Called on the JVM's signal thread. Signals that come faster than the loop takes them in count as one. */
    void raise() {
        Engine engine = details().engine;
        if (!onItsWay.getAndSet(true)) {
            engine.inbox.submit(new Command() {
                @Override
                public void apply() {
                    onItsWay.set(false);
                    engine.loopSide().index().trigger(SignalEvent.this, Reasons.SIGNAL);
                }
            });
        }
    }

    @Override
    public void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    public String describe() {
        return signal.toString();
    }
}
