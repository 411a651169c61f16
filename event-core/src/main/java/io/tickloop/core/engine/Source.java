package io.tickloop.core.engine;

import java.io.IOException;
import java.util.function.Consumer;

/** A place outside the engine that keeps events while they are added. It belongs to the loop's thread. */
public interface Source {
    /** Shows each of its events, for a dump. */
    void forEach(Consumer<CoreEvent> action);

    /** Lets go of its events, and frees whatever else it holds. */
    void close() throws IOException;
}
