package io.tickloop.core.support;

import io.tickloop.Event;
import java.io.IOException;
import java.util.function.Consumer;

/** A place that keeps a base's events while they are pending. It belongs to the loop's thread. */
public interface Source {
    /** Shows each of its events, for a dump. */
    void forEach(Consumer<Event> action);

    /** Lets go of its events, and frees whatever else it holds. If it runs out of memory, it can be called again. */
    void close() throws IOException;
}
