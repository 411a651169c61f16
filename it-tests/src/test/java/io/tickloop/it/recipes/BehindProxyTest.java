package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.tickloop.EventBase;
import io.tickloop.net.Listener;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.BeforeAll;

class BehindProxyTest extends RecipeTest {
    private static final String HEADING = "A PROXY header before TLS";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String SIGNATURE = HexFormat.of().formatHex("\r\n\r\n\0\r\nQUIT\n".getBytes(UTF_8));

    /** From 192.0.2.1, port 50000, to 192.0.2.2, port 443. The addresses are only named, and never dialled. */
    private static final String ENDS = "c0000201 c0000202 c350 01bb";

    private static final byte[] IPV4 = header("21 11 000c" + ENDS);

    private static SSLContext context;

    private EventBase base;
    private Listener listener;

    @BeforeAll
    static void makeCertificate() throws Exception {
        X509Bundle identity = new CertificateBuilder()
                .ecp256()
                .subject("CN=Test server")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        context = SSLContext.getInstance("TLS");
        context.init(
                identity.toKeyManagerFactory().getKeyManagers(), new TrustManager[] {identity.toTrustManager()}, null);
    }

    private static byte[] header(String afterSignature) {
        return HexFormat.of().parseHex(SIGNATURE + afterSignature.replace(" ", ""));
    }

    private void listen(Set<InetAddress> proxies) throws Exception {
        base = open(realTime().clock(clock)).start();
        listener = (Listener) sample.call(null, "listen", base, new InetSocketAddress(LOOPBACK, 0), proxies, context);
    }

    private Socket dial(Socket socket) throws IOException {
        closeLater(socket).connect(listener.address());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
        return socket;
    }

    /** Returns a socket that puts the header into one write with the first bytes of the handshake. */
    private Socket dialWith(byte[] header) throws IOException {
        return dial(new Socket() {
            private byte[] unsent = header;

            @Override
            public OutputStream getOutputStream() throws IOException {
                OutputStream wire = super.getOutputStream();
                return new OutputStream() {
                    @Override
                    public void write(int value) throws IOException {
                        write(new byte[] {(byte) value}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        byte[] both = Arrays.copyOf(unsent, unsent.length + length);
                        System.arraycopy(bytes, offset, both, unsent.length, length);
                        unsent = new byte[0];
                        wire.write(both);
                    }
                };
            }
        });
    }

    private static Socket secure(Socket plain) throws IOException {
        return context.getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true);
    }

    private static String ask(Socket secure) throws IOException {
        secure.getOutputStream().write("who\n".getBytes(UTF_8));
        return new BufferedReader(new InputStreamReader(secure.getInputStream(), UTF_8)).readLine();
    }

    /** Sends one byte, and waits until the server has read it. */
    private void drip(Socket socket, byte value) throws Exception {
        long before = listener.statistics().bytesReceived();
        socket.getOutputStream().write(value);
        awaitTrue(() -> listener.statistics().bytesReceived() > before);
    }

    private void pass(Duration time) throws Exception {
        Future<?> passed = onLoop(base, () -> {
            Future<?> timer = base.delay(time);
            clock.advance(time);
            return timer;
        });
        passed.get();
    }

    private static void assertReset(Socket socket) {
        assertThrows(SocketException.class, () -> socket.getInputStream().read());
    }

    @Recipe(HEADING)
    void theHeaderNamesTheClientEvenInOnePieceWithTheHandshake() throws Exception {
        listen(Set.of(LOOPBACK));
        assertEquals("You are /192.0.2.1:50000", ask(secure(dialWith(IPV4))));

        String prefix = "20010db8 00000000 00000000 000000";
        String extension = "04 0002 0000";
        byte[] ipv6 = header("21 21 0029" + prefix + "01" + prefix + "02 c350 01bb" + extension);
        assertEquals("You are /[2001:db8:0:0:0:0:0:1]:50000", ask(secure(dialWith(ipv6))));

        Socket healthCheck = dialWith(header("20 00 0000"));
        assertEquals("You are " + healthCheck.getLocalSocketAddress(), ask(secure(healthCheck)));
    }

    @Recipe(HEADING)
    void aHeaderMayComeInPiecesAndEndsItsDeadline() throws Exception {
        listen(Set.of(LOOPBACK));
        Socket plain = dial(new Socket());
        for (byte value : IPV4) {
            drip(plain, value);
        }
        Socket secure = secure(plain);
        assertEquals("You are /192.0.2.1:50000", ask(secure));
        pass(seconds(6));
        assertEquals("You are /192.0.2.1:50000", ask(secure));
    }

    @Recipe(HEADING)
    void aSlowHeaderIsCutOffAfterFiveSeconds() throws Exception {
        listen(Set.of(LOOPBACK));
        Socket slow = dial(new Socket());
        for (int second = 0; second < 5; second++) {
            drip(slow, IPV4[second]);
            pass(seconds(1));
        }
        assertReset(slow);
    }

    @Recipe(HEADING)
    void aBadHeaderIsResetAndNotLogged() throws Exception {
        listen(Set.of(LOOPBACK));
        byte[] misspelt = IPV4.clone();
        misspelt[11]++;
        for (byte[] bad : List.of(
                "PROXY TCP4 192.0.2.1 192.0.2.2 50000 443\r\n".getBytes(UTF_8),
                misspelt,
                header("31 11 000c" + ENDS), // version 3
                header("22 11 000c" + ENDS), // no such command
                header("21 12 000c" + ENDS), // UDP
                header("21 21 000c" + ENDS), // too short for IPv6
                header("21 11 000b" + ENDS))) {
            Socket socket = dial(new Socket());
            socket.getOutputStream().write(bad);
            assertReset(socket);
        }
        awaitTrue(() -> listener.statistics().open() == 0);
        awaitTrue(() -> base.statistics().pendingTimers() == 0);
    }

    @Recipe(HEADING)
    void aPeerThatIsNoProxyOfOursIsReset() throws Exception {
        listen(Set.of());
        // The reset may come before connect() has returned.
        assertThrows(
                SocketException.class, () -> dial(new Socket()).getInputStream().read());
    }
}
