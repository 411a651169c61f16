package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The README's server, in a JVM with a small heap, faces clients that make it hold as much as they can. */
class HoardingTest extends NetTest {
    static final class Server {
        private Server() {}

        public static void main(String[] arguments) throws IOException {
            try (EventBase base = EventBase.builder().backend(arguments[0]).build()) {
                // The small buffer spares the machine that runs the test. It leaves more for the heap to hold.
                var options = ConnectionOptions.defaults()
                        .readTimeout(Duration.ofMinutes(5))
                        .writeTimeout(Duration.ofMinutes(5))
                        .socketOption(StandardSocketOptions.SO_SNDBUF, 4096);
                var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
                Listener listener = Listener.open(base, address, options, () -> connection -> {
                    for (String line;
                            connection.isWritable()
                                    && (line = connection.input().readLine(UTF_8)) != null; ) {
                        connection.write((line.toUpperCase(Locale.ROOT) + "\n").getBytes(UTF_8));
                    }
                });
                System.out.println(((InetSocketAddress) listener.address()).getPort());
                base.run();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFewOfThem(boolean wholeLines) throws Exception {
        face(32, wholeLines ? 500 : 50, wholeLines);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void manyOfThem(boolean wholeLines) throws Exception {
        face(256, wholeLines ? 4000 : 400, wholeLines);
    }

    /** Each sends just under a megabyte without a line feed, or sends lines and never reads the replies. */
    private void face(int heapMegabytes, int count, boolean wholeLines) throws Exception {
        assumePlain("the budget is the same under TLS, and has tests of its own there");
        List<String> flags = List.of("-Xmx" + heapMegabytes + "m", "-XX:+ExitOnOutOfMemoryError");
        ChildJvm server = closeLater(new ChildJvm(ChildJvm.command(flags, Server.class, backend)));
        String port = server.readLine();
        while (!port.matches("\\d+")) {
            port = server.readLine();
        }
        var address = new InetSocketAddress(ANY_PORT.getAddress(), Integer.parseInt(port));
        Socket polite = closeLater(SocketChannel.open(address)).socket();
        byte[] hoard = bytes(wholeLines ? ("x".repeat(999) + "\n").repeat(140) : "x".repeat(MIB - 1));

        List<SocketChannel> hoarders = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            SocketChannel hoarder = closeLater(SocketChannel.open());
            hoarders.add(hoarder);
            hoarder.setOption(StandardSocketOptions.SO_RCVBUF, 4096).connect(address);
            try {
                hoarder.socket().getOutputStream().write(hoard);
            } catch (IOException closedForTheBudget) {
                hoarder.close();
            }
            assertServed(polite);
        }

        // One that holds a part of a line has two seconds for more, so this goes on until the first is closed.
        while (hoarders.stream().noneMatch(hoarder -> isReset(hoarder, wholeLines))) {
            assertServed(polite);
        }
        for (SocketChannel hoarder : hoarders) {
            hoarder.close();
        }
        assertServed(polite);
        assertServed(closeLater(SocketChannel.open(address)).socket());
    }

    /** It must not read replies, nor add to a line that is at its limit. */
    private static boolean isReset(SocketChannel hoarder, boolean wholeLines) {
        try {
            hoarder.configureBlocking(false);
            ByteBuffer one = ByteBuffer.allocate(1);
            return (wholeLines ? hoarder.write(one) : hoarder.read(one)) < 0;
        } catch (IOException reset) {
            return true;
        }
    }

    private static void assertServed(Socket socket) throws IOException {
        socket.getOutputStream().write(bytes("ping\npi"));
        assertArrayEquals(bytes("PING\n"), socket.getInputStream().readNBytes(5));
        socket.getOutputStream().write(bytes("ng\n"));
        assertArrayEquals(bytes("PING\n"), socket.getInputStream().readNBytes(5));
    }
}
