package io.tickloop.backend.nio;

import io.tickloop.spi.Watch;
import java.nio.channels.SelectionKey;

/** A started watch. It is the attachment of both the watch and its key. */
final class Registration {
    static final int READ_OPERATIONS = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;

    /** Either alone would spin: the kernel knows one condition, which the JDK names by the channel's state. */
    static final int WRITE_OPERATIONS = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    final Watch watch;
    final SelectionKey key;

    /** Its place among the started watches. */
    int index;

    /** What the current wait has found so far; zero between waits. */
    int readyOperations;

    Registration(Watch watch, SelectionKey key, int index) {
        this.watch = watch;
        this.key = key;
        this.index = index;
    }
}
