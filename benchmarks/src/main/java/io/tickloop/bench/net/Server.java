package io.tickloop.bench.net;

import java.io.IOException;
import java.net.InetSocketAddress;

/** A running loop in this process that offers every service. */
public interface Server extends ProxyServer {
    /** Listens, and answers each request of {@link Hello}. */
    InetSocketAddress serveHello() throws IOException;

    /** Listens, answers the first request of each connection, and closes it. */
    InetSocketAddress serveHelloOnce() throws IOException;

    /** Listens, and sends all bytes back. */
    InetSocketAddress serveEcho() throws IOException;

    /** How many of those that it has accepted are open. */
    int connections();

    /** The size of the direct buffers from which it draws. Only a difference of two calls has a meaning. */
    long directBytes();
}
