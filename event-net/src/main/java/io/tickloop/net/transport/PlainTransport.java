package io.tickloop.net.transport;

import io.tickloop.Interest;
import io.tickloop.net.buffer.FileRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Passes bytes to and from a channel as they are. */
final class PlainTransport implements Transport {
    private final SocketChannel channel;
    private int read;
    private volatile long written;
    private boolean ended;
    private boolean broken;

    PlainTransport(SocketChannel channel) {
        this.channel = channel;
    }

    @Override
    public int read(ByteBuffer destination) throws IOException {
        try {
            int count = channel.read(destination);
            read += Math.max(count, 0);
            return count;
        } catch (IOException failure) {
            broken = true;
            throw failure;
        }
    }

    @Override
    public boolean holdsInput() {
        return false;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int count = channel.write(source);
        countWritten(count);
        return count;
    }

    @Override
    public int transfer(FileRange range, int count) throws IOException {
        int sent = range.transferTo(channel, count);
        countWritten(sent);
        return sent;
    }

    @Override
    public boolean canWrite() {
        return !broken;
    }

    @Override
    public int allocated() {
        return 0;
    }

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean shutdownOutput() throws IOException {
        channel.shutdownOutput();
        countWritten(ended ? 0 : 1);
        ended = true;
        return true;
    }

    @Override
    public Interest interest(boolean toRead, boolean toWrite) {
        if (toRead) {
            return toWrite ? Interest.READ_WRITE : Interest.READ;
        }
        return toWrite ? Interest.WRITE : Interest.NONE;
    }

    @Override
    public int channelBytesRead() {
        return read;
    }

    @Override
    public long channelBytesWritten() {
        return written;
    }

    private void countWritten(int bytes) {
        long total = written + bytes;
        written = total;
    }
}
