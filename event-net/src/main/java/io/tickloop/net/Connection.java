package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.socket.Sockets;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes in each direction, over a TCP or Unix socket, with buffers, timeouts and backpressure.
 *
 * <p>No method blocks. All but {@link #input} work from any thread, in that thread's order, and are never refused by
 * the base's submission limit. A call that throws, as when heap or stack run out, has changed nothing or has failed
 * the connection. A connection keeps {@link EventBase#run} going until it has closed.
 */
public sealed interface Connection permits SocketConnection {
    /**
     * Starts to connect. The name is looked up off the loop, and its addresses are tried 250 ms apart until one
     * answers. A failure arrives in {@link ConnectionHandler#onClose}.
     *
     * @param base the loop that serves the connection
     * @param host a name or an IP address
     * @param port the port
     * @param options the settings
     * @param handler told what happens
     * @return a connection, which queues writes until it is open
     * @throws IllegalArgumentException if the host is blank or the port is out of range
     * @throws IllegalStateException if the base is closed
     */
    static Connection connect(
            EventBase base, String host, int port, ConnectionOptions options, ConnectionHandler handler) {
        if (requireNonNull(host, "host").isBlank()) {
            throw new IllegalArgumentException("The host is blank: give a name or an IP address");
        }
        return connect(base, InetSocketAddress.createUnresolved(host, port), options, handler);
    }

    /**
     * Starts to connect to an address. A failure arrives in {@link ConnectionHandler#onClose}.
     *
     * @param base the loop that serves the connection
     * @param address an IP or Unix address; an unresolved one is looked up off the loop
     * @param options the settings
     * @param handler told what happens
     * @return a connection, which queues writes until it is open
     * @throws IllegalStateException if the base is closed
     */
    static Connection connect(
            EventBase base, SocketAddress address, ConnectionOptions options, ConnectionHandler handler) {
        Sockets.checkKind(address);
        return SocketConnection.connect(base, address, options, handler);
    }

    /**
     * Takes over a connected channel, as an outgoing connection.
     *
     * @param base the loop that serves the connection
     * @param channel a channel that nothing else uses from now on
     * @param options the settings
     * @param handler told what happens
     * @return the connection, which will close the channel
     * @throws IllegalArgumentException if the channel is not connected
     * @throws IllegalStateException if the base is closed
     */
    static Connection wrap(
            EventBase base, SocketChannel channel, ConnectionOptions options, ConnectionHandler handler) {
        return SocketConnection.wrap(base, channel, options, handler, false);
    }

    /**
     * Takes over a connected channel, and treats it as if a {@link Listener} had accepted it.
     *
     * @param base the loop that serves the connection
     * @param channel a channel that nothing else uses from now on
     * @param options the settings
     * @param handler told what happens
     * @return the connection, which will close the channel
     * @throws IllegalArgumentException if the channel is not connected
     * @throws IllegalStateException if the base is closed
     */
    static Connection wrapAccepted(
            EventBase base, SocketChannel channel, ConnectionOptions options, ConnectionHandler handler) {
        return SocketConnection.wrap(base, channel, options, handler, true);
    }

    /** {@return the bytes that have come and not been consumed} It is for the loop's thread only. */
    Input input();

    /**
     * Queues bytes, which go out soon after the running callback returns if the socket has room. They are copied, and
     * never mixed with those of another write.
     *
     * @param bytes the bytes
     * @return false if they were dropped: after a close, a shutdown or a failure, or past {@link
     *     ConnectionOptions#maxQueuedOutput}
     */
    boolean write(byte[] bytes);

    /**
     * Does what {@link #write(byte[])} does with a part of an array.
     *
     * @param bytes the array
     * @param offset the index of the first byte
     * @param length how many
     * @return false if they were dropped
     */
    boolean write(byte[] bytes, int offset, int length);

    /**
     * Does what {@link #write(byte[])} does with a buffer's remaining bytes.
     *
     * @param bytes a buffer, which is consumed even if its bytes are dropped
     * @return false if they were dropped
     */
    boolean write(ByteBuffer bytes);

    /**
     * Does what {@link #write(byte[])} does with all of an input, on the thread of that input's loop.
     *
     * @param bytes the input of this connection or another, which is consumed even if its bytes are dropped
     * @return false if they were dropped
     */
    boolean write(Input bytes);

    /**
     * Queues a buffer's remaining bytes without copying or consuming them, so that many connections can send one
     * message. The {@link BufferBudget} counts each buffer object once, so give them all the same one.
     *
     * @param bytes a buffer whose content, position and limit stay unchanged from now on
     * @return false if they were dropped
     */
    boolean writeShared(ByteBuffer bytes);

    /**
     * Queues a part of a file, which the loop reads as it sends, in constant memory. Its unsent bytes count towards the
     * marks and {@link #bytesQueued}, but not towards {@link ConnectionOptions#maxQueuedOutput} or the budget. If the
     * file turns out shorter, the connection fails. Each open file adds 8 KiB for the marks.
     *
     * <p>Do not change the file in place until the peer has read it: the kernel may send from the file's own pages,
     * even after the connection has closed. Replace it by a rename instead. An interrupt that reaches the loop's thread
     * just as it reads makes the JDK close the file, and so fails the connection.
     *
     * @param file a channel that the connection takes over, unless this call throws, and closes however things end
     * @param position where in the file to begin
     * @param count how many bytes
     * @return false if they were dropped
     * @throws IllegalArgumentException if the position or the count is negative
     */
    boolean writeFile(FileChannel file, long position, long count);

    /**
     * Keeps a place in the output for bytes that are not there yet, such as a reply from a pool. Later writes, {@link
     * #shutdownOutput} and {@link #close} wait behind it, so replies stay in order. While a stage is open the read
     * timeout stands still, so give slow work a {@linkplain EventBase#withTimeout deadline}. An open stage counts
     * towards the marks with the size of its listener's recent replies, and with 1,024 open, the connection is not
     * writable.
     *
     * @param bytes a stage whose bytes are copied when it completes; if it fails, so does the connection, with that
     *     cause
     * @return false if they will be dropped
     */
    boolean writeLater(CompletionStage<byte[]> bytes);

    /**
     * {@return whether more output is welcome} It is false from the {@linkplain ConnectionOptions#writeMarks high mark}
     * until {@link ConnectionHandler#onWritable}, and for good once writes are dropped.
     */
    boolean isWritable();

    /** Stops reading, and with it {@code onData}, {@code onEnd} and the read timeout. Pauses do not nest. */
    void pauseReading();

    /** Ends a pause. Bytes that are still in the input are offered again. */
    void resumeReading();

    /**
     * Moves all input to another connection, in place of {@code onData} and {@code onEnd}, and reads only while that
     * one is writable. The end of the input becomes its {@link #shutdownOutput}, and so does a {@link #close} of this
     * one. If it has several sources, that happens with the last of them. Closing the destination closes this
     * connection.
     *
     * <p>A failure of either fails the other, with a reset. If it is the peer's or the network's, what this connection
     * has received is delivered first, and meanwhile the destination's input is discarded.
     *
     * @param destination a connection of any base, or this one for an echo
     * @throws IllegalStateException if this connection has a destination already
     */
    void pipeTo(Connection destination);

    /**
     * Upgrades a plain connection to TLS, as STARTTLS does. What was written before this call goes out plain, and later
     * writes wait for the handshake. Unread input is taken from {@link #input} and given to the handshake, so all that
     * {@code onData} sees afterwards is secure. {@link ConnectionHandler#onSecure} tells when the handshake is done.
     *
     * <p>Outside a callback of the loop, pause reading before writing the message that lets the peer begin, and resume
     * after this call. Otherwise the peer's handshake could arrive as data.
     *
     * @param options gives the settings of TLS, the handshake timeout and the executor; the rest is ignored
     * @return false if nothing was done, since writes are dropped by now
     * @throws IllegalArgumentException if the options have no {@link ConnectionOptions#tls}
     * @throws IllegalStateException if the connection has TLS already, or this was called before
     */
    boolean startTls(ConnectionOptions options);

    /** {@return the TLS session, with the protocol and the peer's certificates, or null until a handshake is done} */
    @Nullable
    SSLSession tlsSession();

    /** {@return the protocol that the TLS handshake chose by ALPN, or null if there is none} */
    @Nullable
    String applicationProtocol();

    /**
     * Sends what is queued and then the end of the stream. Reading goes on, and the peer's end closes the connection.
     */
    void shutdownOutput();

    /**
     * Sends what is queued and then the end of the stream. From this call on, input is discarded, until the peer's end
     * or the {@linkplain ConnectionOptions#closeTimeout deadline} closes the connection. That deadline starts when the
     * kernel has delivered the output. A connection that is not yet open, with nothing queued, closes at once.
     */
    void close();

    /** Closes now, with a reset. Queued output is lost, and {@code onClose} gets a cause. */
    void abort();

    /**
     * Replaces the read timeout, and counts it afresh.
     *
     * @param timeout as for {@link ConnectionOptions#readTimeout}
     */
    void readTimeout(Duration timeout);

    /**
     * Replaces the write timeout, and counts it afresh.
     *
     * @param timeout as for {@link ConnectionOptions#writeTimeout}
     */
    void writeTimeout(Duration timeout);

    /** {@return this end's address, or null before the socket is connected} */
    @Nullable
    SocketAddress localAddress();

    /** {@return the peer's address, or null before the socket is connected} */
    @Nullable
    SocketAddress remoteAddress();

    /** {@return how many bytes have been received, discarded ones included} */
    long bytesReceived();

    /** {@return how many written bytes have left the queue for the socket} */
    long bytesSent();

    /** {@return how many written bytes wait to be sent} */
    long bytesQueued();

    /** {@return its handler, which leads from {@link Listener#connections} to the state that you keep there} */
    ConnectionHandler handler();

    /** {@return the base that runs this connection's callbacks} */
    EventBase base();
}
