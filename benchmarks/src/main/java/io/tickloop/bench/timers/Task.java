package io.tickloop.bench.timers;

import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.Ready;
import java.util.concurrent.Callable;

/**
 * What a timer runs. It has every scheduler's own callback type, so that none pays for a wrapper. For the executors
 * that is {@link Callable}, since the JDK wraps a {@link Runnable} in one.
 */
public abstract class Task implements Callable<Boolean>, Runnable, Callback<Event>, TimerTask {
    abstract void fire();

    @Override
    public final Boolean call() {
        fire();
        return true;
    }

    @Override
    public final void run(Event event, Ready ready) {
        fire();
    }

    @Override
    public final void run() {
        fire();
    }

    @Override
    public final void run(Timeout timeout) {
        fire();
    }
}
