package io.tickloop.net.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;

/**
 * Linux's table of sockets, which is two text files with a row for each socket. Other systems lack the files, and so
 * know nothing. A socket that has been reset has no row.
 */
final class ProcNetTcp implements SocketTable {
    static final SocketTable SYSTEM = new ProcNetTcp(Path.of("/proc/net"));

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** The JDK opens its IPv4 sockets as IPv6 ones where it can. Their addresses then begin with these bytes. */
    private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    private static final byte[] NO_PREFIX = {};

    // The columns after the two addresses.
    private static final int QUEUES = 1;
    private static final int TIMER = 2;
    private static final int RETRANSMISSIONS = 3;
    private static final int UNANSWERED_PROBES = 5;
    private static final int RETRANSMISSION_TIMEOUT = 9;

    private static final String RETRANSMISSION_TIMER = "01:";

    private final Path folder;

    ProcNetTcp(Path folder) {
        this.folder = folder;
    }

    @Override
    public Map<Ends, SendQueue> read(Set<Ends> sockets) {
        Map<String, Ends> wanted = new HashMap<>();
        for (Ends ends : sockets) {
            wanted.put(asInRow(ends, NO_PREFIX), ends);
            if (ends.local().getAddress().getAddress().length == Integer.BYTES) {
                wanted.put(asInRow(ends, MAPPED), ends);
            }
        }
        Map<Ends, SendQueue> found = new HashMap<>();
        scan("tcp6", wanted, found);
        if (found.size() < sockets.size()) {
            scan("tcp", wanted, found);
        }
        return found;
    }

    private void scan(String file, Map<String, Ends> wanted, Map<Ends, SendQueue> found) {
        // Unlike a channel, this stream is not closed by an interrupt.
        try (var rows = new BufferedReader(new FileReader(folder.resolve(file).toFile(), ISO_8859_1))) {
            rows.readLine(); // The heading.
            for (String row = rows.readLine(); row != null; row = rows.readLine()) {
                int start = row.indexOf(':') + 2;
                int end = row.indexOf(' ', row.indexOf(' ', start) + 1);
                Ends ends = wanted.get(row.substring(start, end));
                if (ends != null) {
                    parse(row.substring(end + 1).split(" +", -1), ends, found);
                }
            }
        } catch (IOException | RuntimeException ignored) {
            // The file is missing, forbidden or not Linux's, so it tells nothing of the sockets that are left.
        }
    }

    private static void parse(String[] columns, Ends ends, Map<Ends, SendQueue> found) {
        // gVisor lists each socket with zeros, which no real socket has here. A finished socket lacks this column.
        if (columns.length > RETRANSMISSION_TIMEOUT && columns[RETRANSMISSION_TIMEOUT].equals("0")) {
            return;
        }
        int bytes = Integer.parseInt(columns[QUEUES], 0, columns[QUEUES].indexOf(':'), 16);
        Waiting waiting = Waiting.FOR_ROOM;
        // One probe may just be on its way.
        if (Integer.parseInt(columns[RETRANSMISSIONS], 16) > 0 || Integer.parseInt(columns[UNANSWERED_PROBES]) > 1) {
            waiting = Waiting.FOR_LOST_PEER;
        } else if (columns[TIMER].startsWith(RETRANSMISSION_TIMER)) {
            waiting = Waiting.FOR_ACKNOWLEDGEMENT;
        }
        found.put(ends, new SendQueue(bytes, waiting));
    }

    private static String asInRow(Ends ends, byte[] prefix) {
        return asInRow(ends.local(), prefix) + " " + asInRow(ends.remote(), prefix);
    }

    /** The kernel prints an address as the 32-bit words that it has in memory. */
    private static String asInRow(InetSocketAddress address, byte[] prefix) {
        byte[] bytes = address.getAddress().getAddress();
        ByteBuffer words = ByteBuffer.allocate(prefix.length + bytes.length).order(ByteOrder.nativeOrder());
        words.put(prefix).put(bytes).flip();
        var text = new StringBuilder();
        while (words.hasRemaining()) {
            text.append(HEX.toHexDigits(words.getInt()));
        }
        return text.append(':')
                .append(HEX.toHexDigits((short) address.getPort()))
                .toString();
    }
}
