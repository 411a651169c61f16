package io.tickloop.core;

import io.tickloop.Callback;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An event that watches a signal. It subscribes on the thread that adds it, so that no signal falls between the add and
 * the loop's next turn.
 */
final class SignalEvent extends WatcherEvent<Watcher> {
    final ProcessSignal signal;
    private final Callback<? super Watcher> callback;
    private final AtomicBoolean onItsWay = new AtomicBoolean();

    SignalEvent(Loop loop, ProcessSignal signal, Callback<? super Watcher> callback) {
        super(loop, Kind.SIGNAL, true);
        this.signal = signal;
        this.callback = callback;
    }

    @Override
    Watcher self() {
        return this;
    }

    @Override
    void checkAdd() {
        Signals.subscribe(this); // Before the word changes, since the JVM may refuse.
    }

    @Override
    void afterAdd() {
        Signals.follow(this); // A cancel on another thread may have come in between.
    }

    @Override
    public boolean cancel() {
        boolean wasPending = super.cancel();
        Signals.follow(this);
        return wasPending;
    }

    @Override
    void follow() {
        // The adding or cancelling thread has seen to it.
    }

    /** Called on the JVM's signal thread. Signals that come faster than the loop takes them in count as one. */
    void raise() {
        Loop loop = details().loop;
        if (!onItsWay.getAndSet(true)) {
            loop.inbox.submit(new Command() {
                @Override
                void apply() {
                    onItsWay.set(false);
                    loop.index.trigger(SignalEvent.this, Reasons.SIGNAL);
                }
            });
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
