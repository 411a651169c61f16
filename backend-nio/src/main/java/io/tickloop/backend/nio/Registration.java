package io.tickloop.backend.nio;

import io.tickloop.spi.Watch;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A started watch. It is the attachment of both the watch and its key. */
final class Registration {
    static final int READ_OPERATIONS = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;

    /** Either alone would spin: the kernel knows one condition, which the JDK names by the channel's state. */
    static final int WRITE_OPERATIONS = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    final Watch watch;

    /** Null until the selector can take the channel. */
    @Nullable
    SelectionKey key;

    /** Its place among the started watches. */
    int index;

    /** What the current wait has found so far; zero between waits. */
    int readyOperations;

    /** The next that the current wait has found. */
    @Nullable
    Registration nextReady;

    Registration(Watch watch, int index) {
        this.watch = watch;
        this.index = index;
    }

    SelectableChannel channel() {
        return Objects.requireNonNull(watch.channel(), "The nio backend watches only channels");
    }

    /** Whether the channel is closed, and the selector has been told if it has the channel. */
    boolean isKnownClosed() {
        return key == null ? !channel().isOpen() : !key.isValid();
    }

    int wantedOperations() {
        int wanted = (watch.wantsRead() ? READ_OPERATIONS : 0) | (watch.wantsWrite() ? WRITE_OPERATIONS : 0);
        return wanted & channel().validOps();
    }
}
