package io.tickloop.bench.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A running loop in this process that offers every service. */
public interface Server extends ProxyServer {
    /** Listens, and answers each request of {@link Hello}. */
    InetSocketAddress serveHello() throws IOException;

    /** Listens, answers the first request of each connection, and closes it. */
    InetSocketAddress serveHelloOnce() throws IOException;

    /** Listens, and sends all bytes back. */
    InetSocketAddress serveEcho() throws IOException;

    /** Listens, sends the file on each connection, and closes it. */
    InetSocketAddress serveFile(Path file) throws IOException;

    /** Listens, and greets each connection with the reply of {@link Hello} once it is among the subscribers. */
    InetSocketAddress serveSubscribers() throws IOException;

    /** Has the loop write the message to every subscriber, without a copy for each. */
    void broadcast(ByteBuffer message);

    /** How many of those that it has accepted are open. */
    int connections();

    /** The size of the direct buffers from which it draws. Only a difference of two calls has a meaning. */
    long directBytes();
}
