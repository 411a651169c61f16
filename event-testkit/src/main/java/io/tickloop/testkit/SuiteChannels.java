package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Opens non-blocking local channels for one test, and closes them after it. */
final class SuiteChannels implements Closeable {
    private final List<Channel> opened = new ArrayList<>();

    /** Both ends of a connection. */
    record Connection(SocketChannel near, SocketChannel far) {}

    private <C extends SelectableChannel> C keep(C channel) throws IOException {
        opened.add(channel);
        channel.configureBlocking(false);
        return channel;
    }

    Pipe pipe() throws IOException {
        Pipe pipe = Pipe.open();
        keep(pipe.source());
        keep(pipe.sink());
        return pipe;
    }

    Pipe readablePipe() throws IOException {
        Pipe pipe = pipe();
        send(pipe.sink(), pipe.source());
        return pipe;
    }

    /** Returns a socket that is always writable, and takes one descriptor and no port. */
    DatagramChannel datagram() throws IOException {
        return keep(DatagramChannel.open());
    }

    ServerSocketChannel server() throws IOException {
        return keep(ServerSocketChannel.open()).bind(anyLoopbackPort());
    }

    ServerSocketChannel unixServer(Path path) throws IOException {
        return keep(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(UnixDomainSocketAddress.of(path));
    }

    SocketChannel socket() throws IOException {
        return keep(SocketChannel.open());
    }

    Connection connection() throws IOException {
        return connectionTo(server());
    }

    Connection connectionTo(ServerSocketChannel server) throws IOException {
        SocketChannel near = keep(SocketChannel.open(server.getLocalAddress()));
        return new Connection(near, accept(server));
    }

    SocketChannel accept(ServerSocketChannel server) throws IOException {
        awaitKernel(server, SelectionKey.OP_ACCEPT);
        return keep(server.accept());
    }

    /** Creates a file, and returns a descriptor that is open on it. */
    int regularFile(Path path) throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(descriptors), "this system does not list descriptors");
        opened.add(FileChannel.open(Files.createFile(path), StandardOpenOption.READ, StandardOpenOption.WRITE));
        try (Stream<Path> links = Files.list(descriptors)) {
            Path found = links.filter(link -> leadsTo(link, path)).findFirst().orElseThrow();
            return Integer.parseInt(descriptors.relativize(found).toString());
        }
    }

    private static boolean leadsTo(Path link, Path file) {
        try {
            return Files.isSameFile(link, file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    static SocketAddress anyLoopbackPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    /** Writes a byte, and returns once it has arrived. */
    static void send(WritableByteChannel from, SelectableChannel to) throws IOException {
        assertEquals(1, from.write(ByteBuffer.allocate(1)));
        awaitKernel(to, SelectionKey.OP_READ);
    }

    static int read(ReadableByteChannel channel) throws IOException {
        return channel.read(ByteBuffer.allocate(1 << 16));
    }

    static void reset(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    }

    /** Waits for readiness without the backend under test. */
    static void awaitKernel(SelectableChannel channel, int operations) throws IOException {
        try (Selector selector = Selector.open()) {
            channel.register(selector, operations);
            assertEquals(1, selector.select(BackendCases.PATIENCE.toMillis()), "channels that became ready");
        }
    }

    @Override
    public void close() throws IOException {
        for (Channel channel : opened) {
            channel.close();
        }
    }
}
