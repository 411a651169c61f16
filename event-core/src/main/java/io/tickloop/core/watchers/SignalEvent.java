package io.tickloop.core.watchers;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.event.Engine;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.monitor.EventKind;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An event that watches a signal. It subscribes on the thread that adds it, so that no signal falls between the add and
 * the loop's next turn.
 */
public final class SignalEvent extends WatcherEvent<Watcher> {
    final ProcessSignal signal;

    private final SignalSource source;
    private final Callback<? super Watcher> callback;
    private final AtomicBoolean onItsWay = new AtomicBoolean();

    /** Made beforehand, so that a signal needs no memory. */
    private final Runnable arrive = this::arrive;

    public SignalEvent(Engine engine, SignalSource source, String name, Callback<? super Watcher> callback) {
        super(engine, EventKind.SIGNAL, true);
        this.source = source;
        this.signal = new ProcessSignal(name);
        this.callback = callback;
    }

    @Override
    protected Watcher self() {
        return this;
    }

    @Override
    protected void beforeAdd() {
        source.subscribe(this); // Before the word changes, since the JVM may refuse.
    }

    @Override
    protected void afterAdd() {
        source.sync(this); // The add may have failed, or a cancel on another thread may have come in between.
    }

    @Override
    protected void afterCancel() {
        source.sync(this);
    }

    /** The adding or cancelling thread has seen to it, unless it ran out of memory. */
    @Override
    public void syncRegistration() {
        source.sync(this);
    }

    /** Called on the JVM's signal thread. Signals that come faster than the loop takes them in count as one. */
    void raise() {
        if (!onItsWay.getAndSet(true)) {
            engine().command(arrive);
        }
    }

    private void arrive() {
        onItsWay.set(false);
        source.trigger(this);
    }

    @Override
    protected void invoke(Ready ready) throws Exception {
        callback.run(this, ready);
    }

    @Override
    protected String describe() {
        return signal.toString();
    }
}
