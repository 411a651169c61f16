package io.tickloop.core.provider;

import static java.util.Objects.requireNonNull;

import io.tickloop.Feature;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The backend that was chosen, what its provider says about it, and why it was chosen. */
public record OpenBackend(Backend backend, String name, Set<Feature> features, boolean timersOnly, String reason) {
    public OpenBackend wrappedBy(UnaryOperator<Backend> wrapper) {
        return new OpenBackend(
                requireNonNull(wrapper.apply(backend), "the wrapped backend"), name, features, timersOnly, reason);
    }

    public void require(Feature feature, String use) {
        if (!features.contains(feature)) {
            throw new UnsupportedOperationException(use + " needs " + feature + ", which the " + name
                    + " backend lacks. Add io.tickloop:backend-epoll, and build the base with require(Feature."
                    + feature + ").");
        }
    }

    public void requireChannels() {
        if (timersOnly) {
            throw new UnsupportedOperationException("The " + name
                    + " backend is for timers alone. To watch a channel, build the base on another, such as nio.");
        }
    }

    public void closeAfter(Throwable failure) {
        try {
            backend.close();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
