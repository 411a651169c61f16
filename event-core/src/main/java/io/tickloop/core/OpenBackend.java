package io.tickloop.core;

import static java.util.Objects.requireNonNull;

import io.tickloop.Feature;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The backend that was chosen, what its provider says about it, and why it was chosen. */
record OpenBackend(Backend backend, String name, Set<Feature> features, String reason) {
    OpenBackend wrappedBy(UnaryOperator<Backend> wrapper) {
        return new OpenBackend(requireNonNull(wrapper.apply(backend), "the wrapped backend"), name, features, reason);
    }

    void require(Feature feature, String use) {
        if (!features.contains(feature)) {
            throw new UnsupportedOperationException(use + " needs " + feature + ", which the " + name
                    + " backend lacks. Add io.tickloop:backend-epoll, and build the base with require(Feature."
                    + feature + ").");
        }
    }

    void closeAfter(Throwable failure) {
        try {
            backend.close();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
