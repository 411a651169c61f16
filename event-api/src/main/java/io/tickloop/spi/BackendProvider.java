package io.tickloop.spi;

import io.tickloop.Feature;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** The service that offers a {@link Backend}. Creating one must be cheap, and must work on every platform. */
public interface BackendProvider {
    /** {@return the lower-case name by which users ask for it} */
    String name();

    /** {@return its place in the choice, where the highest that opens wins: epoll has 300, nio 200 and poll 100} */
    int rank();

    /** {@return what it can do beyond level-triggered channels} */
    default Set<Feature> features() {
        return Set.of();
    }

    /**
     * Tells whether its backends are for timers alone. Such a one is never given a {@link Watch}: its base refuses
     * {@code newIo}. Of the features, it may declare only {@link Feature#MICROSECOND_TIMERS}.
     *
     * @return true if they cannot watch channels
     */
    default boolean isTimersOnly() {
        return false;
    }

    /** {@return why it cannot work in this JVM and what would help, or nothing if it can} */
    default Optional<String> whyUnavailable() {
        return Optional.empty();
    }

    /**
     * Opens a backend for one loop. If that fails, nothing stays open.
     *
     * @return a new backend
     * @throws IOException if the system refuses, as when no descriptors are left
     */
    Backend open() throws IOException;
}
