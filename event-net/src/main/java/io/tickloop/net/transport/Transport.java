package io.tickloop.net.transport;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.FileRange;
import io.tickloop.net.kernel.TableReader;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What stands between a connection and its channel, for the loop's thread. No method blocks. A transport may hold bytes
 * back in both directions.
 */
public interface Transport {
    /**
     * What a transport needs of its connection. {@link #run} serves the connection at once, as if the socket were not
     * ready, and is for timers and tasks only. Unlike {@link #wake}, it needs no memory.
     */
    interface Host extends Runnable {
        EventBase base();

        Buffers buffers();

        TableReader tableReader();

        /** Has the connection served, since the transport can go on for a reason other than readiness. */
        void wake();

        /** Fails the connection at once. */
        void timedOut(IOException cause);

        boolean hasQueuedOutput();

        /** Whether it discards its input. */
        boolean isClosing();
    }

    /** Reads into the buffer, which may have room for one byte only. Returns the count, or -1 at the peer's end. */
    int read(ByteBuffer destination) throws IOException;

    /** Whether {@link #read} has bytes or the end to give even if the channel is not ready. */
    boolean holdsInput();

    /** Whether {@link #read} can give nothing, whatever the channel has, until queued output has been written. */
    default boolean isReadingStalled() {
        return false;
    }

    /** Takes bytes, and returns the count. Fewer than all means that the caller must wait. */
    int write(ByteBuffer source) throws IOException;

    /** Does what {@link #write} does with the first bytes of a file's range. */
    int transfer(FileRange range, int count) throws IOException;

    /** Whether writing is still worth a try after a failure. */
    boolean canWrite();

    /** Sends what {@link #write} has held back, and returns whether nothing is left. */
    boolean flush() throws IOException;

    /** Whether it holds back bytes that {@link #write} has taken, and not only messages of its own. */
    default boolean holdsOutput() {
        return false;
    }

    /** Sends the end of the stream, and returns false if it must be called again after a wait. */
    boolean shutdownOutput() throws IOException;

    /** What the channel must be watched for, given what the connection waits to do. */
    Interest interest(boolean toRead, boolean toWrite);

    /** The bytes read from the channel itself, which are progress for the read timeout. The count wraps around. */
    int channelBytesRead();

    /** The bytes written to the channel itself, of which the end of the stream is one. Any thread may ask. */
    long channelBytesWritten();

    /** The memory of the bytes that it holds back. */
    int allocated();
}
