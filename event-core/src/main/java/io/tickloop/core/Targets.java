package io.tickloop.core;

import io.tickloop.Interest;
import io.tickloop.core.support.Text;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/**
 * Checks and names what I/O events watch. A <em>target</em> is a {@link SelectableChannel}, or the {@link Integer} of a
 * raw descriptor, and equal targets share one watch. It has no class of its own, which would cost each connection an
 * object.
 */
final class Targets {
    private Targets() {}

    static int descriptor(Object target) {
        if (target instanceof Integer descriptor) {
            return descriptor;
        }
        throw new IllegalStateException("This watches a channel, not a raw descriptor: call channel()");
    }

    static void checkUsable(Object target) {
        if (target instanceof Integer descriptor && descriptor < 0) {
            throw new IllegalArgumentException("A descriptor is never negative, but this one is " + descriptor
                    + ". Check whether the call that opened it failed.");
        }
        if (target instanceof SelectableChannel channel && !channel.isOpen()) {
            throw new IllegalArgumentException("Cannot watch " + describe(target) + ": it is closed");
        }
        if (target instanceof SelectableChannel channel && channel.isBlocking()) {
            throw new IllegalArgumentException(
                    "Cannot watch " + describe(target) + ": it is blocking. Call configureBlocking(false) first.");
        }
    }

    static void checkInterest(Object target, Interest interest) {
        if (!(target instanceof SelectableChannel channel)) {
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
            throw new IllegalArgumentException("Cannot watch " + describe(target) + " for " + interest
                    + ": it only ever gets ready for Interest." + (reads ? Interest.READ : Interest.WRITE));
        }
        if (interest == Interest.READ && channel instanceof SocketChannel socket && socket.isConnectionPending()) {
            throw new IllegalArgumentException(
                    "Cannot watch " + describe(target) + " for READ alone: it is still connecting."
                            + " Wait for Interest.WRITE, and call finishConnect() first.");
        }
    }

    static String describe(Object target) {
        // For a pipe, the JDK gives only a hash.
        if (target instanceof Pipe.SourceChannel) {
            return "a pipe's source";
        }
        if (target instanceof Pipe.SinkChannel) {
            return "a pipe's sink";
        }
        return target instanceof Integer ? "descriptor " + target : Text.escape(target.toString());
    }
}
