package io.tickloop.bench.io;

import io.tickloop.Callback;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import java.io.Closeable;
import java.io.IOException;

/** Connected pairs of non-blocking Unix sockets, by index. */
interface Pairs extends Closeable {
    /** Reads one byte, and returns whether there was one. */
    boolean read(int pair) throws IOException;

    /** Writes one byte to the other end. */
    void write(int pair) throws IOException;

    IoEvent newReader(EventBase base, int pair, Callback<IoEvent> callback);
}
