package io.tickloop.core.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds variable handles from static initialisers. */
public final class Handles {
    private Handles() {}

    public static VarHandle field(MethodHandles.Lookup owner, String name, Class<?> type) {
        try {
            return owner.findVarHandle(owner.lookupClass(), name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name + " in " + owner.lookupClass(), e);
        }
    }
}
