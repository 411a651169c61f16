package io.tickloop.core.engine;

import io.tickloop.EventBase;
import java.lang.reflect.Field;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;

/** Reaches into a base, for the tests that have to see more than a user can. */
final class Internals {
    private Internals() {}

    static Engine engineOf(EventBase base) {
        return field(base, "engine");
    }

    static MpscUnboundedAtomicArrayQueue<Object> queueOf(Lane lane) {
        return field(lane, "queue");
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return (T) field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name + " in " + owner.getClass(), e);
        }
    }
}
