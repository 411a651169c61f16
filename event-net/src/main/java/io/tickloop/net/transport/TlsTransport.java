package io.tickloop.net.transport;

import io.tickloop.Interest;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.FileRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * TLS over a socket, for the loop's thread. The end of the stream is TLS's close_notify.
 *
 * <p>There is one {@link Handshake}, since renegotiation is refused. After it the engine has no tasks, and neither
 * direction waits for the other: a message that reading provokes, such as the answer to a key update, joins the unsent
 * records, which the connection flushes each time it is served.
 */
final class TlsTransport implements Transport {
    /** Bounds one connection's turn: a key update is tiny, but costs new keys for both directions and a write. */
    private static final int MESSAGES_PER_READ = 4;

    /** Bounds it too, since a file has to be read and encrypted. */
    private static final int FILE_BYTES_PER_CALL = 1 << 20;

    private final Host host;
    private final Transport socket;
    private final Engine engine;
    private final RecordReader reader;
    private final RecordWriter writer;
    private final boolean requireCloseNotify;
    private @Nullable Handshake handshake;
    private boolean inputEnded;
    private boolean closeNotifyMade;

    /** Kept until the data in front of it has been delivered. */
    private @Nullable SSLException readFailure;

    /** The bytes that were read before are the first of the handshake. */
    TlsTransport(Host host, TlsSettings settings, Engine engine, Transport socket, byte[] readBefore) {
        this.host = host;
        this.socket = socket;
        this.engine = engine;
        this.reader = new RecordReader(engine, socket, host.buffers(), readBefore);
        this.writer = new RecordWriter(engine, socket, host.buffers());
        this.requireCloseNotify = settings.requireCloseNotify();
        this.handshake = new Handshake(host, settings, engine, reader, writer);
    }

    /** Does what can be done now, and returns whether the handshake is finished. */
    boolean handshake() throws IOException {
        if (handshake != null && handshake.advance()) {
            handshake.cancel();
            handshake = null;
        }
        return handshake == null;
    }

    /** Null once it is done. */
    @Nullable
    Handshake runningHandshake() {
        return handshake;
    }

    /** Is for after the handshake. */
    SSLSession session() {
        return engine.ssl.getSession();
    }

    /** {@return what the handshake chose by ALPN, or null} */
    @Nullable
    String applicationProtocol() {
        String protocol = engine.ssl.getApplicationProtocol();
        return protocol == null || protocol.isEmpty() ? null : protocol;
    }

    @Override
    public int read(ByteBuffer destination) throws IOException {
        int start = destination.position();
        if (reader.hasPlaintext()) {
            reader.takePlaintext(destination);
        } else if (readFailure == null && !inputEnded) {
            if (closeNotifyMade && engine.ssl.isInboundDone()) {
                readPastClosedEngine();
            } else {
                readRecords(destination);
            }
        }
        int count = destination.position() - start;
        if (count > 0) {
            return count;
        }
        if (readFailure != null) {
            throw readFailure;
        }
        return inputEnded ? -1 : 0;
    }

    /** Some engines decrypt no more once they have made close_notify. That loses the rest, unless nobody wants it. */
    private void readPastClosedEngine() throws IOException {
        boolean hadRecord = reader.hasRecord();
        reader.dropRecords();
        int count = socket.read(host.buffers().forDecrypting());
        if (host.isClosing()) {
            inputEnded = count < 0;
        } else if (count != 0 || hadRecord) {
            throw new SSLException(
                    "Cannot read after shutdownOutput(), since this TLS engine closes both directions at once");
        }
    }

    private void readRecords(ByteBuffer destination) throws IOException {
        if (!reader.hasRecord() && reader.fill(destination.remaining()) < 0) {
            endWithoutCloseNotify();
            return;
        }
        int start = destination.position();
        int messages = 0;
        try {
            while (reader.hasRecord()
                    && destination.hasRemaining()
                    && !isReadingStalled()
                    && messages < MESSAGES_PER_READ) {
                if (reader.isAlertNext() && destination.position() > start) {
                    // The handler may want to answer this data first.
                    break;
                }
                SSLEngineResult result = reader.unwrap(destination);
                if (result.bytesProduced() == 0) {
                    messages++;
                }
                follow(result);
            }
        } catch (SSLException failure) {
            readFailure = failure;
            reader.dropRecords();
            writer.writeAlert(failure);
        } finally {
            reader.settle();
        }
    }

    private void follow(SSLEngineResult result) throws IOException {
        if (engine.isEnd(result)) {
            // The engine may have made our close_notify too. It stays there, so that the peer cannot take a stream
            // that we still meant to add to for a complete one.
            inputEnded = true;
            reader.dropRecords();
        } else if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            throw new SSLHandshakeException("The peer asked to renegotiate TLS, which is not supported");
        } else if (result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
            writer.writeMessages();
        }
    }

    private void endWithoutCloseNotify() throws IOException {
        IOException broken = writer.failure();
        if (broken != null) {
            // That write took the socket's error, which this read would have had.
            throw broken;
        }
        if (!host.isClosing()) {
            if (reader.hasPartOfRecord()) {
                throw new SSLException("The connection ended in the middle of a TLS record, without close_notify");
            }
            if (requireCloseNotify) {
                throw new SSLException("The connection ended without TLS's close_notify, so its data may be cut short."
                        + " If the protocol marks its own end, use requireCloseNotify(false)");
            }
        }
        inputEnded = true;
        reader.dropRecords();
    }

    @Override
    public boolean holdsInput() {
        return reader.hasPlaintext()
                || inputEnded
                || readFailure != null
                || (reader.hasRecord() && !isReadingStalled());
    }

    /** Before TLS 1.3, an engine that sees close_notify encrypts no more. So an alert waits for queued output. */
    @Override
    public boolean isReadingStalled() {
        return reader.isAlertNext() && !reader.hasPlaintext() && host.hasQueuedOutput();
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        if (readFailure != null) {
            throw readFailure;
        }
        return writer.writeData(source);
    }

    @Override
    public int transfer(FileRange range, int count) throws IOException {
        int sent = 0;
        while (sent < Math.min(count, FILE_BYTES_PER_CALL)) {
            ByteBuffer piece = host.buffers().forGathering(Math.min(count - sent, Buffers.GATHER_SIZE));
            range.read(piece, sent);
            sent += write(piece.flip());
            if (piece.hasRemaining() || writer.hasUnsent()) {
                break;
            }
        }
        return sent;
    }

    @Override
    public boolean canWrite() {
        return socket.canWrite() && readFailure == null && writer.failure() == null;
    }

    boolean hasSentAlert() {
        return engine.hasAlert() && !writer.hasUnsent() && writer.failure() == null;
    }

    @Override
    public boolean flush() throws IOException {
        return writer.flush();
    }

    @Override
    public boolean holdsOutput() {
        return writer.hasUnsentData();
    }

    @Override
    public boolean shutdownOutput() throws IOException {
        if (readFailure != null) {
            throw readFailure;
        }
        if (!closeNotifyMade) {
            closeNotifyMade = true;
            engine.ssl.closeOutbound();
            writer.writeMessages();
        }
        return writer.flush() && socket.shutdownOutput();
    }

    @Override
    public Interest interest(boolean toRead, boolean toWrite) {
        return handshake != null ? handshake.interest(socket) : socket.interest(toRead, toWrite);
    }

    @Override
    public int channelBytesRead() {
        return socket.channelBytesRead();
    }

    @Override
    public long channelBytesWritten() {
        return socket.channelBytesWritten();
    }

    @Override
    public int allocated() {
        return reader.allocated() + writer.allocated();
    }

    /** Cancels its timer and task, and returns what was under it. */
    Transport release() {
        if (handshake != null) {
            handshake.cancel();
        }
        return socket;
    }
}
