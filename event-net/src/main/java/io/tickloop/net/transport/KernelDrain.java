package io.tickloop.net.transport;

import static java.net.StandardSocketOptions.SO_SNDBUF;

import io.tickloop.net.socket.Sockets;
import io.tickloop.net.time.Deadline;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Waits until the kernel has delivered what was written to a TCP socket, on the loop's thread.
 *
 * <p>The JDK cannot ask how much the kernel holds. But Linux reports a socket as writable only while that is under two
 * thirds of its send buffer, so lowering {@code SO_SNDBUF} turns writability into a gauge. It works only before the end
 * of the stream is sent. The smallest buffer hides the last 3 kB, and a size above {@code net.core.wmem_max} is taken as
 * that maximum, so no progress shows above it.
 */
public final class KernelDrain {
    private static final int UNSEEN_BYTES = 3 << 10;
    private static final int SMALLEST_BUFFER = 2 << 10;
    private static final int SMALLEST_STEP = 1 << 10;

    /** The most that can be delivered and still wait for its acknowledgement: one segment on loopback. */
    private static final int ONE_SEGMENT = 64 << 10;

    /** More than the 40 ms for which a peer delays an acknowledgement. */
    private static final Duration ACK_DELAY = Duration.ofMillis(75);

    private enum State {
        /** Most drains are over at once, so it first asks for an empty queue straight away. */
        HOPING,
        /** It follows the queue down in small steps, each of which is progress. */
        STEPPING,
        /** It gives a slow peer time for the bytes that cannot be seen, since a reset is to follow. */
        SETTLING,
        OVER
    }

    private final SocketChannel channel;
    private final Transport.Host host;
    private final int originalSize;
    private final Deadline pause;
    private State state = State.HOPING;
    private int size;
    private int steps;

    /** When the size was last set, by the system's clock. */
    private long resizedAt;

    private KernelDrain(SocketChannel channel, Transport.Host host) throws IOException {
        this.channel = channel;
        this.host = host;
        this.originalSize = channel.getOption(SO_SNDBUF);
        this.pause = new Deadline(host.base(), ACK_DELAY, host);
    }

    /** Returns null if there is nothing that could be seen. A Unix socket's bytes are with the peer at once. */
    public static @Nullable KernelDrain start(Transport transport, Transport.Host host) throws IOException {
        if (!Sockets.ON_LINUX
                || transport.channelBytesWritten() <= UNSEEN_BYTES
                || !(transport.channel().getRemoteAddress() instanceof InetSocketAddress)) {
            return null;
        }
        var drain = new KernelDrain(transport.channel(), host);
        // One step above the last, since the loop may yet pass on a report of room from before this call.
        drain.resize(SMALLEST_BUFFER + SMALLEST_STEP);
        return drain;
    }

    /** Takes the next step if the socket is writable, and returns whether the drain is over. */
    public boolean advance(boolean writable, boolean resetFollows) throws IOException {
        if (state == State.SETTLING) {
            return pause.hasPassed();
        }
        if (writable && size > SMALLEST_BUFFER) {
            steps++;
            resize(Math.max(SMALLEST_BUFFER, size - Math.max(SMALLEST_STEP, size / 32)));
        } else if (writable && state == State.STEPPING && resetFollows) {
            state = State.SETTLING;
            pause.update(true, true);
        } else if (writable) {
            return true;
        } else if (pause.hasPassed() && state == State.HOPING) {
            state = State.STEPPING;
            resize(Math.max(size, originalSize));
        } else if (pause.hasPassed() && size <= ONE_SEGMENT && System.nanoTime() - resizedAt < ACK_DELAY.toNanos()) {
            // Only a virtual clock gets here. Staying busy keeps it from jumping on while an acknowledgement is due.
            host.wake();
        }
        return false;
    }

    private void resize(int bytes) throws IOException {
        size = bytes;
        channel.setOption(SO_SNDBUF, bytes);
        resizedAt = System.nanoTime();
        pause.update(true, true);
    }

    public boolean waitsForSocket() {
        return state == State.HOPING || state == State.STEPPING;
    }

    /** How often the queue has been seen to fall. */
    public int steps() {
        return steps;
    }

    /** Stops waiting, and makes room again for the end of the stream. */
    public void stop() throws IOException {
        cancel();
        channel.setOption(SO_SNDBUF, originalSize + ONE_SEGMENT);
    }

    public void cancel() {
        state = State.OVER;
        pause.cancel();
    }
}
