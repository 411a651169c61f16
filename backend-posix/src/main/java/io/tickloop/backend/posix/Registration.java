package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A started watch, in the kernel's terms. poll and epoll give the event bits the same values. */
public final class Registration {
    /** {@code POLLIN}. */
    public static final int READABLE = 0x1;

    private static final int WRITABLE = 0x4;
    private static final int PEER_CLOSED = 0x2000;

    /** {@code POLLERR | POLLHUP | POLLNVAL}, which come unasked. */
    private static final int BROKEN = 0x8 | 0x10 | 0x20;

    final Watch watch;

    @Nullable
    ChannelKey key;

    /** Its neighbours in {@link Registrations}. */
    @Nullable
    Registration previous;

    @Nullable
    Registration next;

    private final @Nullable SelectableChannel channel;
    private final @Nullable SocketChannel socket;
    private final int descriptor;
    private int events;
    private int tag;

    Registration(Watch watch, int descriptor) {
        this.watch = watch;
        this.channel = watch.channel();
        this.socket = channel instanceof SocketChannel connection ? connection : null;
        this.descriptor = descriptor;
    }

    /** {@return the registration of a started watch} */
    public static Registration of(Watch watch) {
        return (Registration) Objects.requireNonNull(watch.attachment(), "The watch is not started");
    }

    /** {@return the event bits for these flags} */
    public static int bits(boolean readable, boolean writable, boolean peerClosed) {
        return (readable ? READABLE : 0) | (writable ? WRITABLE : 0) | (peerClosed ? PEER_CLOSED : 0);
    }

    /** {@return the descriptor's number} */
    public int descriptor() {
        return descriptor;
    }

    /** {@return whether it has no channel, so that nothing keeps its number from being closed and reused} */
    public boolean isRaw() {
        return channel == null;
    }

    /** {@return the event bits that the watch wants} */
    public int events() {
        return events;
    }

    /** {@return whether the watch wants only changes of readiness} */
    public boolean isEdgeTriggered() {
        return watch.isEdgeTriggered();
    }

    /** {@return the number that the multiplexer keeps here, which is zero at first} */
    public int tag() {
        return tag;
    }

    /**
     * Keeps a number for the multiplexer.
     *
     * @param tag the number
     */
    public void tag(int tag) {
        this.tag = tag;
    }

    boolean isClosed() {
        return channel != null && !channel.isOpen();
    }

    void readWants() {
        events = bits(watch.wantsRead(), watch.wantsWrite(), watch.wantsPeerClose());
    }

    /**
     * Passes the kernel's result on, or that the channel has been closed meanwhile. Nothing else tells of a
     * {@code close()} that ran out of memory before it reached the {@link ChannelHolder}.
     *
     * @param happened the event bits that the kernel returned
     * @param sink takes the result
     */
    public void report(int happened, Backend.Sink sink) {
        if (isClosed()) {
            sink.closed(watch);
            return;
        }
        int ready = (happened & BROKEN) != 0 ? events : withoutEarlyRead(happened & events);
        if (ready != 0) {
            sink.ready(watch, (ready & READABLE) != 0, (ready & WRITABLE) != 0, (ready & PEER_CLOSED) != 0);
        }
    }

    /**
     * Data can arrive before {@code finishConnect}, but reading it would throw, so a selector reports only the connect.
     * An edge is passed on, since it would not come again.
     */
    private int withoutEarlyRead(int ready) {
        return hasEarlyRead(ready) ? ready & ~READABLE : ready;
    }

    boolean hasEarlyRead(int ready) {
        return (ready & (READABLE | WRITABLE)) == (READABLE | WRITABLE)
                && socket != null
                && socket.isConnectionPending()
                && !isEdgeTriggered();
    }

    /**
     * Words a refusal to watch this descriptor.
     *
     * @param reason why it was refused
     * @return the exception to throw
     */
    public IOException refused(String reason) {
        return new IOException("Cannot watch descriptor " + descriptor + ": " + reason);
    }
}
