package io.tickloop.bench.net;

import io.tickloop.bench.measure.Sample;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A running loop that can be a proxy. Its connections have a read timeout, and stop reading while output piles up. */
public interface ProxyServer extends Closeable {
    /** It is there for its cost, and never passes. */
    Duration READ_TIMEOUT = Duration.ofMinutes(10);

    /** On IPv4, which the C driver speaks too. */
    InetSocketAddress ANY_LOOPBACK_PORT = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

    /** Measures what the server has used since {@link #startMeter}. */
    @FunctionalInterface
    interface Meter {
        Sample stop(long operations) throws IOException;
    }

    /** Listens, and joins each client to a connection of its own to the target. */
    InetSocketAddress serveProxy(InetSocketAddress target) throws IOException;

    Meter startMeter() throws IOException;
}
