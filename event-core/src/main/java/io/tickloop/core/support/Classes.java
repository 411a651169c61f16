package io.tickloop.core.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Has classes made ready while that is sure to work. */
public final class Classes {
    private Classes() {}

    /**
     * Loads and initialises them. From a folder, no class can be loaded while the process has no descriptor left. And a
     * class whose initialiser has run out of heap or stack stays unusable for the rest of the process.
     */
    public static void initialise(Class<?>... types) {
        for (Class<?> type : types) {
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new LinkageError("The loader of " + type + " does not find it", e);
            }
        }
    }

    public static VarHandle field(MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner + " has no field " + name, e);
        }
    }
}
