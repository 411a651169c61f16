package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Without {@code maxConnections}, a server in a small heap takes no more clients than it has room for. */
class HeapShareTest extends TlsTest {
    /** An echo server, which prints its port and then whatever its error handler gets. */
    static final class Server {
        private Server() {}

        public static void main(String[] arguments) throws IOException {
            Path pem = Path.of(arguments[1]);
            ConnectionOptions secure = ConnectionOptions.defaults()
                    .tls(PemFiles.builder().certificate(pem, pem).load().context())
                    .handshakeTimeout(ConnectionOptions.NO_TIMEOUT);
            boolean upgrades = Boolean.parseBoolean(arguments[2]);
            try (EventBase base = EventBase.builder()
                    .backend(arguments[0])
                    .errorHandler((event, error) -> System.out.println("reported: " + error))
                    .build()) {
                var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
                ConnectionOptions options = upgrades ? ConnectionOptions.defaults() : secure;
                Listener listener = Listener.open(base, address, options, () -> new ConnectionHandler() {
                    @Override
                    public void onOpen(Connection connection) {
                        if (upgrades) {
                            connection.startTls(secure);
                        }
                    }

                    @Override
                    public void onData(Connection connection) {
                        connection.write(connection.input());
                    }
                });
                System.out.println("port " + ((InetSocketAddress) listener.address()).getPort());
                base.run();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void idleTlsClientsCannotFillIt(boolean byStartTls) throws Exception {
        assumeTrue(protocol.equals(Variants.TLS_13), "the version makes no difference to the count");
        Path pem = Files.writeString(
                folder.resolve("server.pem"), Pki.SERVER.getCertificatePathPEM() + Pki.SERVER.getPrivateKeyPEM());
        List<String> flags = List.of("-Xmx20m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1");
        ChildJvm server = closeLater(new ChildJvm(
                ChildJvm.command(flags, Server.class, backend, pem.toString(), String.valueOf(byStartTls))));
        int port = Integer.parseInt(lineAfter("port ", server));
        Callable<Socket> connect = () -> closeLater(new Socket(ANY_PORT.getAddress(), port));
        Socket established = secure(connect.call());

        List<Socket> idle = new ArrayList<>();
        for (int i = 0; i < 4000; i++) {
            idle.add(connect.call());
        }

        String report = lineAfter("reported: ", server);
        assertTrue(report.contains("maxConnections") && report.contains("half of the heap"), report);
        assertEchoes(established);
        for (Socket socket : idle) {
            socket.close();
        }
        assertEchoes(secure(connect.call()));
    }

    private static String lineAfter(String start, ChildJvm server) throws IOException {
        while (true) {
            String line = server.readLine();
            assertNotNull(line, "the server has ended");
            if (line.startsWith(start)) {
                return line.substring(start.length());
            }
        }
    }
}
