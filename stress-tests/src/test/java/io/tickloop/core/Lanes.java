package io.tickloop.core;

import io.tickloop.EventBase;
import java.lang.reflect.Field;
import java.util.Arrays;

/** What the models need of the engine's lanes, and cannot get through the public API. */
public final class Lanes {
    private Lanes() {}

    /** How many entries a new lane holds before it has to grow. */
    public static long firstCapacity() {
        return (long) read(new Lane(0), "producerLimit") / 2; // JCTools keeps twice the position.
    }

    /** Gives all threads the same lane for timers, as if their ids collided. Lincheck's threads have ids in a row. */
    public static void shareOneForTimers(EventBase base) {
        ChangeLanes lanes = ((Engine) read(base, "engine")).levels.standard.timerLanes;
        Lane shared = lanes.mine();
        Arrays.fill((Lane[]) read(lanes, "byThread"), shared);
    }

    private static Object read(Object owner, String name) {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            try {
                Field field = type.getDeclaredField(name);
                field.setAccessible(true);
                return field.get(owner);
            } catch (ReflectiveOperationException notHere) {
                // It may be inherited.
            }
        }
        throw new LinkageError(owner.getClass() + " has no field " + name);
    }
}
