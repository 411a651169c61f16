package io.tickloop.net.kernel;

import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;

/** The kernel's list of TCP sockets. Reading it takes time in proportion to all sockets of the machine. */
public interface SocketTable {
    /** The two addresses by which the kernel knows a socket. */
    record Ends(InetSocketAddress local, InetSocketAddress remote) {}

    /**
     * What the kernel holds for one socket.
     *
     * @param bytes those that the peer has not acknowledged, of which the end of the stream is one
     */
    record SendQueue(int bytes, Waiting waiting) {}

    /** What the first of those bytes wait for. */
    enum Waiting {
        /** They have just been sent. */
        FOR_ACKNOWLEDGEMENT,
        /** The peer's buffer is full, or there are no bytes. */
        FOR_ROOM,
        /** The kernel repeats them or its probes, and gets no answer. */
        FOR_LOST_PEER
    }

    /** Looks sockets up. It leaves out those of which it knows nothing, and may miss one by chance. */
    Map<Ends, SendQueue> read(Set<Ends> sockets);
}
