package io.tickloop.core.dispatch;

import io.tickloop.EventBase;
import io.tickloop.core.event.Engine;
import io.tickloop.core.inbox.Inbox;
import io.tickloop.core.inbox.Lane;
import java.lang.reflect.Field;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;

/** Reaches into a base, for the tests that have to see more than a user can. */
final class Internals {
    private Internals() {}

    static Engine engineOf(EventBase base) {
        return field(base, "engine");
    }

    static Dispatch dispatchOf(EventBase base) {
        return field(base, "dispatch");
    }

    static Inbox inboxOf(EventBase base) {
        return field(dispatchOf(base), "inbox");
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
