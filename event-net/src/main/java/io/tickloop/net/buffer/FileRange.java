package io.tickloop.net.buffer;

import static java.net.StandardSocketOptions.SO_LINGER;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;

/** A part of a file, which is read only as it is sent. The file is closed when the entry leaves the queue. */
public final class FileRange extends Entry {
    /** What is copied when a transfer sends nothing. */
    private static final int COPY_SIZE = 8 << 10;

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
        boolean interrupted = Thread.interrupted();
        try {
            count = file.read(destination, position + offset);
        } catch (IOException failure) {
            throw fault(failure);
        } finally {
            restore(interrupted);
        }
        if (count < 0) {
            faulty = true;
            throw new EOFException("The file given to writeFile() ended " + (size() - offset) + " bytes early");
        }
    }

    /** Sends the first unsent bytes without a copy, and returns how many the socket took. */
    public int transferTo(SocketChannel socket, int most) throws IOException {
        int count;
        // An interrupt during the transfer makes the JDK close the socket too, which must not look like the stream's
        // end.
        socket.setOption(SO_LINGER, 0);
        boolean interrupted = Thread.interrupted();
        try {
            count = (int) file.transferTo(position, most, socket);
        } catch (IOException failure) {
            if (Thread.currentThread().isInterrupted() && !file.isOpen()) {
                throw fault(failure);
            }
            read(ByteBuffer.allocate(1), 0); // It throws if the file is to blame, which a transfer does not say.
            throw failure;
        } finally {
            restore(interrupted);
            if (socket.isOpen()) {
                socket.setOption(SO_LINGER, -1);
            }
        }
        return count > 0 ? count : copyTo(socket, most);
    }

    /** A transfer sends nothing if the socket is full, and also if the file's size says that it has no more bytes. */
    private int copyTo(SocketChannel socket, int most) throws IOException {
        ByteBuffer piece = ByteBuffer.allocate(Math.min(most, COPY_SIZE));
        read(piece, 0);
        return socket.write(piece.flip());
    }

    private IOException fault(IOException failure) {
        faulty = true;
        return Thread.currentThread().isInterrupted() && !file.isOpen()
                ? new IOException("An interrupt of the loop's thread closed the file given to writeFile()", failure)
                : new IOException("Cannot read the file given to writeFile(): " + failure, failure);
    }

    /** The flag is hidden from the JDK meanwhile, which would close the file for it. */
    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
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
