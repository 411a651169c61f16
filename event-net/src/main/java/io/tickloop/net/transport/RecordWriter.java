package io.tickloop.net.transport;

import io.tickloop.net.buffer.Buffers;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts TLS records in the loop's buffer and writes several at a time, on the loop's thread. It has a buffer of its
 * own only for what the socket did not take.
 *
 * <p>Records hold either the user's <em>data</em> or the engine's own <em>messages</em>, such as a session ticket or
 * close_notify. A peer may well have closed before a message reaches it, and what it sent before must still be read. So
 * a failure to write messages is only remembered, until there is data to write or the input runs out.
 */
final class RecordWriter {
    /** Data adds one batch at most, so only a peer that provokes messages and does not read them gets here. */
    private static final int MOST_UNSENT = 2 * Buffers.RECORDS_SIZE;

    private final Engine engine;
    private final Transport socket;
    private final Buffers buffers;
    private @Nullable ByteBuffer unsent;
    private boolean unsentHasData;
    private @Nullable IOException failure;

    RecordWriter(Engine engine, Transport socket, Buffers buffers) {
        this.engine = engine;
        this.socket = socket;
        this.buffers = buffers;
    }

    boolean hasUnsent() {
        return unsent != null;
    }

    boolean hasUnsentData() {
        return unsent != null && unsentHasData;
    }

    /** {@return why the socket could not be written, if so} */
    @Nullable
    IOException failure() {
        return failure;
    }

    int allocated() {
        return unsent == null ? 0 : unsent.capacity();
    }

    /** Takes data until the socket is full, and returns the count. */
    int writeData(ByteBuffer source) throws IOException {
        int start = source.position();
        while (source.hasRemaining() && flush()) {
            if (failure != null) {
                throw failure;
            }
            ByteBuffer records = buffers.forEncrypting();
            while (source.hasRemaining() && records.position() < Buffers.RECORDS_BATCH) {
                if (wrap(source, records).getStatus() == Status.CLOSED) {
                    throw new SSLException("Cannot write, since the peer's close has ended TLS in both directions."
                            + " Only TLS 1.3 on the JDK's engine has half-close");
                }
            }
            send(records.flip(), true);
            if (unsent != null) {
                break;
            }
        }
        return source.position() - start;
    }

    /** Writes or keeps all the messages that the engine has, and returns what it needs next. */
    HandshakeStatus writeMessages() throws IOException {
        SSLEngineResult result;
        do {
            ByteBuffer records = buffers.forEncrypting();
            try {
                do {
                    result = wrap(Buffers.EMPTY, records);
                } while (hasMore(result) && records.position() < Buffers.RECORDS_BATCH);
            } finally {
                // Some engines give their alert first, and throw in the next call.
                send(records.flip(), false);
            }
        } while (hasMore(result));
        return engine.ssl.getHandshakeStatus();
    }

    /** The status of a result may be FINISHED with a session ticket still to come, so the engine is asked. */
    private boolean hasMore(SSLEngineResult result) {
        return result.getStatus() == Status.OK && engine.ssl.getHandshakeStatus() == HandshakeStatus.NEED_WRAP;
    }

    /** Tries once to tell the peer what fault the engine has found. A side that has failed never sends close_notify. */
    void writeAlert(SSLException cause) {
        if (!engine.hasAlert()) {
            return;
        }
        try {
            writeMessages();
        } catch (IOException alsoFailed) {
            if (!alsoFailed.equals(cause)) {
                cause.addSuppressed(alsoFailed);
            }
        }
    }

    /** Throws rather than return a result after which the caller's loop would spin. */
    private SSLEngineResult wrap(ByteBuffer source, ByteBuffer records) throws SSLException {
        SSLEngineResult result = engine.wrap(source, records);
        boolean idle = result.bytesProduced() == 0
                && result.bytesConsumed() == 0
                && result.getStatus() != Status.CLOSED
                && result.getHandshakeStatus() != HandshakeStatus.FINISHED;
        if (idle && (source.hasRemaining() || result.getHandshakeStatus() == HandshakeStatus.NEED_WRAP)) {
            throw new SSLException("The TLS engine makes no progress in writing: " + result);
        }
        return result;
    }

    private void send(ByteBuffer records, boolean data) throws IOException {
        if (!records.hasRemaining() || failure != null) {
            return;
        }
        if (unsent == null) {
            unsentHasData = data;
            transmit(records);
        } else if (unsent.remaining() + records.remaining() > MOST_UNSENT) {
            throw new SSLException("The peer keeps asking for TLS messages that it does not read");
        }
        if (records.hasRemaining()) {
            unsent = Buffers.join(unsent, records);
        }
    }

    /** Returns whether nothing is left. It does not call the engine. */
    boolean flush() throws IOException {
        if (unsent != null) {
            transmit(unsent);
            if (!unsent.hasRemaining()) {
                unsent = null;
            }
        }
        return unsent == null;
    }

    private void transmit(ByteBuffer records) throws IOException {
        try {
            socket.write(records);
        } catch (IOException broken) {
            failure = broken;
            records.position(records.limit());
            if (unsentHasData) {
                throw broken;
            }
        }
    }
}
