package io.tickloop.net.buffer;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;

/** A part of a file, which is read only as it is sent. The file is closed when the entry leaves the queue. */
public final class FileRange extends Entry {
    private final FileChannel file;
    private final long end;
    private long position;
    private boolean faulty;

    public FileRange(FileChannel file, long position, long count) {
        this.file = file;
        this.position = position;
        this.end = position + count;
    }

    /** Whether the file is to blame for the failure of a read or a transfer, and not the socket. */
    public boolean isFaulty() {
        return faulty;
    }

    /** Reads some of the unsent bytes, from an offset into them on. */
    public void read(ByteBuffer destination, int offset) throws IOException {
        int count;
        try {
            count = file.read(destination, position + offset);
        } catch (IOException failure) {
            faulty = true;
            throw new IOException("Cannot read the file given to writeFile(): " + failure, failure);
        }
        if (count < 0) {
            faulty = true;
            throw new EOFException("The file given to writeFile() ended " + (size() - offset) + " bytes early");
        }
    }

    /** Sends the first unsent bytes without a copy, and returns how many the socket took. */
    public int transferTo(SocketChannel socket, int most) throws IOException {
        int count;
        try {
            count = (int) file.transferTo(position, most, socket);
        } catch (IOException failure) {
            throwIfFaulty();
            throw failure;
        }
        if (count == 0) {
            throwIfFaulty();
        }
        return count;
    }

    /** Tries the next byte, since a transfer that fails or sends nothing does not say which of its ends is the cause. */
    private void throwIfFaulty() throws IOException {
        read(ByteBuffer.allocate(1), 0);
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
