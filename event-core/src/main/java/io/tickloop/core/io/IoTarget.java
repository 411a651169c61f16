package io.tickloop.core.io;

import io.tickloop.Interest;
import io.tickloop.core.support.Text;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** What an I/O event watches: a channel or, if that is null, a raw descriptor. Equal targets share one watch. */
public record IoTarget(@Nullable SelectableChannel channel, int rawDescriptor) {
    public static IoTarget of(SelectableChannel channel) {
        return new IoTarget(channel, -1);
    }

    public static IoTarget of(int descriptor) {
        if (descriptor < 0) {
            throw new IllegalArgumentException("A descriptor is never negative, but this one is " + descriptor
                    + ". Check whether the call that opened it failed.");
        }
        return new IoTarget(null, descriptor);
    }

    boolean isRaw() {
        return channel == null;
    }

    /** Whether others wait for its address, so that its descriptor has to be let go at once. */
    boolean holdsPort() {
        return channel instanceof ServerSocketChannel || channel instanceof DatagramChannel;
    }

    int descriptor() {
        if (channel != null) {
            throw new IllegalStateException("This watches a channel, not a raw descriptor: call channel()");
        }
        return rawDescriptor;
    }

    boolean isClosed() {
        return channel != null && !channel.isOpen();
    }

    void checkUsable() {
        if (isClosed()) {
            throw new IllegalArgumentException("Cannot watch " + this + ": it is closed");
        }
        if (channel != null && channel.isBlocking()) {
            throw new IllegalArgumentException(
                    "Cannot watch " + this + ": it is blocking. Call configureBlocking(false) first.");
        }
    }

    void checkInterest(Interest interest) {
        if (channel == null) {
            return;
        }
        boolean reads = (channel.validOps() & (SelectionKey.OP_READ | SelectionKey.OP_ACCEPT)) != 0;
        boolean writes = (channel.validOps() & SelectionKey.OP_WRITE) != 0;
        boolean possible =
                switch (interest) {
                    case READ -> reads;
                    case WRITE -> writes;
                    case READ_WRITE -> reads && writes;
                    case PEER_CLOSE, NONE -> true;
                };
        if (!possible) {
            throw new IllegalArgumentException("Cannot watch " + this + " for " + interest
                    + ": it only ever gets ready for Interest." + (reads ? Interest.READ : Interest.WRITE));
        }
        if (interest == Interest.READ && channel instanceof SocketChannel socket && socket.isConnectionPending()) {
            throw new IllegalArgumentException("Cannot watch " + this + " for READ alone: it is still connecting."
                    + " Wait for Interest.WRITE, and call finishConnect() first.");
        }
    }

    @Override
    public String toString() {
        if (channel instanceof Pipe.SourceChannel || channel instanceof Pipe.SinkChannel) {
            return "a pipe's "
                    + (channel instanceof Pipe.SinkChannel ? "sink" : "source"); // The JDK gives only a hash.
        }
        return channel == null ? "descriptor " + rawDescriptor : Text.escape(channel.toString());
    }
}
