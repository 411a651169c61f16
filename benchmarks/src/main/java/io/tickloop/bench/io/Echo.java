package io.tickloop.bench.io;

import io.tickloop.bench.measure.NettyTransport;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/**
 * A server with one loop thread, and a client thread that keeps one message in flight on each connection.
 *
 * @param operations the round trips of one round
 */
public record Echo(int connections, int messageBytes, int operations) {
    /** A running server on the loopback interface. */
    interface Server extends Closeable {
        SocketAddress address() throws IOException;
    }

    public Workload onTickloop(Setup setup) throws IOException {
        return new EchoClient(this, new TickloopEchoServer(setup));
    }

    public Workload onNetty(NettyTransport transport) throws IOException {
        return new EchoClient(this, new NettyEchoServer(transport));
    }

    static SocketAddress anyLoopbackPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }
}
