package io.tickloop.stress.soak;

import io.tickloop.Event;
import io.tickloop.EventBase;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A one-shot timer that all producers call at once. Nobody can tell whose add a run belongs to, so the audit is by
 * count: there are never more ends than adds, and in the end as many.
 */
final class SharedTimer {
    private final Audit audit;
    private final Event event;
    private final AtomicLong openAdds = new AtomicLong();
    private volatile @Nullable Thread waiter;

    SharedTimer(EventBase base, Audit audit, int priority) {
        this.audit = audit;
        this.event = base.newTimer((self, ready) -> run()).priority(priority);
    }

    private void run() {
        audit.ran.increment();
        endOne();
        LockSupport.unpark(waiter);
    }

    void add(long delay) {
        audit.adds.increment();
        openAdds.incrementAndGet();
        if (event.add(delay, TimeUnit.NANOSECONDS)) {
            audit.replaced.increment();
            endOne();
        }
    }

    void cancel() {
        if (event.cancel()) {
            audit.cancelled.increment();
            endOne();
        }
    }

    private void endOne() {
        if (openAdds.decrementAndGet() < 0) {
            throw new AssertionError("Doubled: an add of a shared timer has ended twice");
        }
    }

    /** Waits for the last add to run, once the producers have stopped. */
    void settle() {
        waiter = Thread.currentThread();
        Audit.await(() -> openAdds.get() <= 0, "Lost: an add of a shared timer has had no callback");
        waiter = null;
    }
}
