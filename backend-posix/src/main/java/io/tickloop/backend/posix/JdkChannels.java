package io.tickloop.backend.posix;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.channels.SelectableChannel;

/** Reaches {@code sun.nio.ch.SelChImpl} through handles, since {@code javac --release} cannot compile against it. */
final class JdkChannels {
    private static final Class<?> TYPE;
    private static final MethodHandle DESCRIPTOR;
    private static final MethodHandle KILL;

    static {
        try {
            TYPE = Class.forName("sun.nio.ch.SelChImpl");
            DESCRIPTOR = find(TYPE, "getFDVal", int.class);
            KILL = find(TYPE, "kill", void.class);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("This JDK's sun.nio.ch.SelChImpl is not the expected one", changed);
        }
    }

    private JdkChannels() {}

    private static MethodHandle find(Class<?> type, String name, Class<?> result) throws ReflectiveOperationException {
        return MethodHandles.lookup()
                .findVirtual(type, name, MethodType.methodType(result))
                .asType(MethodType.methodType(result, SelectableChannel.class));
    }

    static int descriptorOf(SelectableChannel channel) throws IOException {
        if (!TYPE.isInstance(channel)) {
            throw new IOException(
                    "Cannot watch a " + channel.getClass().getName() + ": use a channel that the JDK opened");
        }
        try {
            return (int) DESCRIPTOR.invokeExact(channel);
        } catch (Throwable thrown) {
            throw Downcalls.unchecked(thrown);
        }
    }

    /** Closes the descriptor of a closed channel, which the JDK has kept open for a selector. */
    static void finishClosing(SelectableChannel channel) throws IOException {
        try {
            KILL.invokeExact(channel);
        } catch (IOException failure) {
            throw failure;
        } catch (Throwable thrown) {
            throw Downcalls.unchecked(thrown);
        }
    }
}
