package io.tickloop.net;

import io.tickloop.EventBase;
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
        Probe front = probe();
        Probe back = probe();
        front.whenOpen(near -> {
            back.whenData(far -> toClient.carry(far, near)).whenEnd(far -> toClient.end(near));
            Connection far = Connection.connect(base, server, PLAIN, back);
            front.whenData(from -> toServer.carry(from, far)).whenEnd(from -> toServer.end(far));
            closeAfter(back, near);
            closeAfter(front, far);
        });
        return Connection.connect(base, listenOnce(base, PLAIN.holdBack(false), front), client(), outgoing);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail.
    private static void closeAfter(Probe side, Connection other) {
        side.closed.thenAccept(cause -> {
            if (cause != null) {
                other.close();
            }
        });
    }
}
