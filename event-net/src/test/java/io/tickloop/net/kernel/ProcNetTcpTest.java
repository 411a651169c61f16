package io.tickloop.net.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.net.kernel.SocketTable.Ends;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcNetTcpTest {
    private static final String HEADING = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when\n";
    private static final Ends ENDS = new Ends(onLoopback(0x1F90), onLoopback(0xD2A4));

    @TempDir
    Path folder;

    private static InetSocketAddress onLoopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    private Map<Ends, SendQueue> read(String rest) throws IOException {
        assumeTrue(ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN);
        Files.writeString(folder.resolve("tcp"), HEADING + "   0: 0100007F:1F90 0100007F:D2A4 " + rest + "\n");
        return new ProcNetTcp(folder).read(Set.of(ENDS));
    }

    @ParameterizedTest
    @CsvSource({
        "01 00000000:00000005 02:00001770 00000000     0        0 1162 1 00000000 20 4 30 10 -1, 0, FOR_ROOM",
        "01 00000003:00000000 01:00000014 00000000     0        0 1162 1 00000000 20 4 30 10 -1, 3, FOR_ACKNOWLEDGEMENT",
        "01 00000003:00000000 01:00000514 0000000A     0        0 1162 1 00000000 640 4 30 1 7, 3, FOR_LOST_PEER",
        "04 003B8001:00000000 04:00000514 00000000  1000        1 1162 1 00000000 20 4 30 10 -1, 3899393, FOR_ROOM",
        "04 003B8001:00000000 04:00000514 00000000  1000        2 1162 1 00000000 20 4 30 10 -1, 3899393, FOR_LOST_PEER",
        "06 00000000:00000000 03:00001770 00000000     0        0 0 3 00000000, 0, FOR_ROOM"
    })
    void readsARow(String row, int bytes, Waiting waiting) throws IOException {
        assertEquals(Map.of(ENDS, new SendQueue(bytes, waiting)), read(row));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"01 00000000:00000000 00:00000000 00000000     0        0       17 1 00000000 0 0 0 0 -1", "01 ?"
            })
    void knowsNothingFromGvisorsZerosOrAStrangeRow(String row) throws IOException {
        assertEquals(Map.of(), read(row));
    }

    @Test
    void knowsNothingWithoutTheFiles() {
        assertEquals(Map.of(), new ProcNetTcp(folder).read(Set.of(ENDS)));
    }

    /** A path of this file system cannot become a {@code File}. A security manager's refusal is unchecked too. */
    @Test
    void knowsNothingFromFilesThatItMayNotOpen() {
        Path closed = Path.of(URI.create("jrt:/java.base"));

        assertEquals(Map.of(), new ProcNetTcp(closed).read(Set.of(ENDS)));
    }

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({"INET, 127.0.0.1", "INET6, 127.0.0.1", "INET6, ::1"})
    void findsARealSocketOfEachFamily(StandardProtocolFamily family, String address) throws IOException {
        assumeTrue(family == StandardProtocolFamily.INET || hasIpv6Loopback());
        try (ServerSocketChannel door = ServerSocketChannel.open(family).bind(new InetSocketAddress(address, 0));
                SocketChannel socket = SocketChannel.open(family)) {
            socket.connect(door.getLocalAddress());
            socket.configureBlocking(false);
            int written = socket.write(ByteBuffer.allocate(16 << 20));
            var ends = new Ends(
                    (InetSocketAddress) socket.getLocalAddress(), (InetSocketAddress) socket.getRemoteAddress());

            var table = new ProcNetTcp(Path.of("/proc/net"));
            SendQueue queue = null;
            while (queue == null) {
                queue = table.read(Set.of(ends)).get(ends);
            }

            assertTrue(queue.bytes() > 0 && queue.bytes() < written, queue + " of " + written);
        }
    }

    private static boolean hasIpv6Loopback() throws IOException {
        Path interfaces = Path.of("/proc/net/if_inet6");
        return Files.exists(interfaces) && Files.readString(interfaces).contains("0".repeat(31) + "1");
    }
}
