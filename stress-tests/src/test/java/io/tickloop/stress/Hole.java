package io.tickloop.stress;

import io.tickloop.EventBase;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the queue in one lane of a new base's inbox, and stops the first producer as if it had been
 * descheduled between claiming its slot and storing into it. No public call can stop a thread there.
 */
final class Hole extends MpscUnboundedAtomicArrayQueue<Object> {
    private final CompletableFuture<Boolean> dug = new CompletableFuture<>();
    private final CompletableFuture<Boolean> filled = new CompletableFuture<>();

    private Hole() {
        super(1024);
    }

    static Hole inLane(String lane, EventBase base) throws ReflectiveOperationException {
        Object owner = base;
        for (String name : new String[] {"engine", "inbox", lane}) {
            owner = field(owner, name).get(owner);
        }
        var hole = new Hole();
        field(owner, "queue").set(owner, hole);
        return hole;
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Makes the call on a thread of its own, and returns once that has stopped in its offer. */
    void dig(Runnable call) {
        Thread.ofPlatform().daemon().start(call);
        dug.join();
    }

    void fill() {
        filled.complete(true);
    }

    @Override
    public boolean offer(Object entry) {
        super.offer(entry);
        if (dug.complete(true)) {
            filled.join();
        }
        return true;
    }

    @Override
    public @Nullable Object relaxedPoll() {
        return filled.isDone() ? super.relaxedPoll() : null;
    }

    @Override
    public @Nullable Object relaxedPeek() {
        return filled.isDone() ? super.relaxedPeek() : null;
    }
}
