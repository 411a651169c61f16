package io.tickloop.net.buffer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A part of a file, which is read only as it is sent. The file is closed when the entry leaves the queue. */
public final class FileRange extends Entry {
    private final FileChannel file;
    private final long end;
    private long position;

    public FileRange(FileChannel file, long position, long count) {
        this.file = file;
        this.position = position;
        this.end = position + count;
    }

    public FileChannel file() {
        return file;
    }

    public long position() {
        return position;
    }

    /** Tries its next byte, since a transfer that fails does not say which of its two ends is at fault. */
    public boolean isReadable() {
        try {
            file.read(ByteBuffer.allocate(1), position);
            return true;
        } catch (IOException unreadable) {
            return false;
        }
    }

    @Override
    public long size() {
        return end - position;
    }

    @Override
    public long sizeInMemory() {
        return 0;
    }

    @Override
    void remove(int bytes, Buffers pool) {
        position += bytes;
    }

    @Override
    public void release() {
        try {
            file.close();
        } catch (IOException ignored) {
            // We have only read from it, and its descriptor is freed all the same.
        }
    }
}
