package io.tickloop.bench.io;

import io.tickloop.Callback;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.bench.measure.Check;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Socket pairs as the JDK's channels. */
final class ChannelPairs implements Pairs {
    private final List<SocketChannel> readers = new ArrayList<>();
    private final List<SocketChannel> writers = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1);

    ChannelPairs(int count) throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            UnixDomainSocketAddress address =
                    (UnixDomainSocketAddress) server.bind(null).getLocalAddress();
            try {
                for (int pair = 0; pair < count; pair++) {
                    writers.add(nonBlocking(SocketChannel.open(address)));
                    readers.add(nonBlocking(server.accept()));
                }
            } finally {
                Files.delete(address.getPath());
            }
        }
    }

    private static SocketChannel nonBlocking(SocketChannel channel) throws IOException {
        channel.configureBlocking(false);
        return channel;
    }

    SocketChannel reader(int pair) {
        return readers.get(pair);
    }

    @Override
    public boolean read(int pair) throws IOException {
        return reader(pair).read(buffer.clear()) == 1;
    }

    @Override
    public void write(int pair) throws IOException {
        Check.equal(1, writers.get(pair).write(buffer.clear()), "bytes written");
    }

    @Override
    public IoEvent newReader(EventBase base, int pair, Callback<IoEvent> callback) {
        return base.newIo(reader(pair), Interest.READ, callback);
    }

    @Override
    public void close() throws IOException {
        for (int pair = 0; pair < readers.size(); pair++) {
            readers.get(pair).close();
            writers.get(pair).close();
        }
    }
}
