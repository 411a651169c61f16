package io.tickloop.it.net;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.function.Consumer;
import javax.net.ssl.SSLParameters;

/** What the tests share that make sense over TLS only. */
abstract class TlsTest extends NetTest {
    static final ConnectionOptions PLAIN = ConnectionOptions.defaults();

    /** One direction of a relay, which sees the encrypted bytes. */
    interface Wire {
        Wire INTACT = (from, to) -> to.write(from.input());

        void carry(Connection from, Connection to);

        default void end(Connection to) {
            to.shutdownOutput();
        }
    }

    final ConnectionOptions server(Consumer<SSLParameters> change) {
        return server().tlsParameters(change.andThen(this::setProtocol));
    }

    static int port(Listener listener) {
        return ((InetSocketAddress) listener.address()).getPort();
    }

    /** Does what {@link #pair} does, with a relay in between. */
    final Connection relayed(
            EventBase base, ConnectionHandler accepted, Wire toServer, Wire toClient, ConnectionHandler outgoing)
            throws IOException {
        SocketAddress server = listenOnce(base, server(), accepted);
        var near = new Connection[1];
        Connection far = Connection.connect(
                base,
                server,
                PLAIN,
                probe().whenOpen(Connection::pauseReading)
                        .whenData(from -> toClient.carry(from, near[0]))
                        .whenEnd(from -> toClient.end(near[0])));
        SocketAddress relay = listenOnce(
                base,
                PLAIN.holdBack(false),
                probe().whenOpen(connection -> {
                            near[0] = connection;
                            far.resumeReading();
                        })
                        .whenData(from -> toServer.carry(from, far))
                        .whenEnd(from -> toServer.end(far)));
        return Connection.connect(base, relay, client(), outgoing);
    }
}
