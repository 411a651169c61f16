package io.tickloop;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds {@code event-core}, once: the search reads files, which is slow and needs a free descriptor. */
final class Core {
    private static volatile ServiceLoader.@Nullable Provider<EventBase.Builder> found;

    private Core() {}

    static EventBase.Builder newBuilder() {
        ServiceLoader.Provider<EventBase.Builder> provider = found;
        if (provider == null) {
            provider = ServiceLoader.load(EventBase.Builder.class, Core.class.getClassLoader()).stream()
                    .findFirst()
                    .orElse(null);
            if (provider == null) {
                throw new IllegalStateException(
                        "Tickloop's loop is not on the class path or module path: add io.tickloop:event-core");
            }
            found = provider;
        }
        return provider.get();
    }
}
