package io.tickloop.net.transport;

import static java.util.Objects.requireNonNull;

import io.tickloop.net.buffer.Buffers;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Reads TLS records into the loop's buffer and decrypts them one by one, on the loop's thread. A caller may
 * {@link #fill} it, then calls {@link #unwrap} at will, and must {@link #settle} before another connection is served.
 * From then on it has buffers of its own only for records that are left over, and for plaintext that did not fit.
 */
final class RecordReader {
    private static final byte ALERT = 21;
    private static final byte APPLICATION_DATA = 23;
    private static final int HEADER_SIZE = 5;

    private final Engine engine;
    private final Transport socket;
    private final Buffers buffers;

    /** Bytes that the engine has not taken. */
    private @Nullable ByteBuffer records;

    /** Whether {@link #records} is the loop's buffer. */
    private boolean borrowed;

    /** Whether the engine has found less than one record there. */
    private boolean incomplete;

    private @Nullable ByteBuffer plaintext;

    RecordReader(Engine engine, Transport socket, Buffers buffers, byte[] readBefore) {
        this.engine = engine;
        this.socket = socket;
        this.buffers = buffers;
        this.records = readBefore.length == 0 ? null : ByteBuffer.wrap(readBefore);
    }

    /** Whether {@link #unwrap} is worth a try. */
    boolean hasRecord() {
        return records != null && records.hasRemaining() && !incomplete;
    }

    boolean hasPartOfRecord() {
        return incomplete;
    }

    boolean hasPlaintext() {
        return plaintext != null;
    }

    /** The name in the next record, if that is a ClientHello. */
    @Nullable
    String serverName() {
        return records == null ? null : ClientHello.serverName(records);
    }

    int allocated() {
        return (records == null ? 0 : records.capacity()) + (plaintext == null ? 0 : plaintext.capacity());
    }

    /** Only before TLS 1.3 does the header of an encrypted record tell. */
    boolean isAlertNext() {
        return records != null && hasRecord() && isAlert(records);
    }

    static boolean isAlert(ByteBuffer records) {
        return records.hasRemaining() && records.get(records.position()) == ALERT;
    }

    /**
     * Takes the next record out, if it is whole and marked as data, which the encrypted handshake of TLS 1.3 is too.
     */
    @Nullable
    ByteBuffer takeDataRecord() {
        if (records == null
                || records.remaining() < HEADER_SIZE
                || records.get(records.position()) != APPLICATION_DATA) {
            return null;
        }
        int size = sizeOfNextRecord();
        if (records.remaining() < size) {
            return null;
        }
        ByteBuffer record = ByteBuffer.allocate(size);
        move(records, record);
        return record.flip();
    }

    /** Zero until its header is there. */
    private int sizeOfNextRecord() {
        return records == null || records.remaining() < HEADER_SIZE
                ? 0
                : HEADER_SIZE + Short.toUnsignedInt(records.getShort(records.position() + HEADER_SIZE - Short.BYTES));
    }

    /**
     * Reads the socket once, when there is no whole record. Returns the count, or -1 at the socket's end.
     *
     * @param wanted the plaintext that the caller has room for; it reads more only to complete a record
     */
    int fill(int wanted) throws IOException {
        ByteBuffer buffer = buffers.forDecrypting();
        int left = records == null ? 0 : records.remaining();
        int limit = Math.max(left + wanted, sizeOfNextRecord() + HEADER_SIZE);
        int count = socket.read(buffer.limit(Math.min(limit, buffer.capacity())).position(left));
        if (count > 0) {
            if (records != null) {
                buffer.put(0, records, records.position(), left);
            }
            records = buffer.flip();
            borrowed = true;
            incomplete = false;
        }
        return count;
    }

    /** Gives the engine the next record. Plaintext that does not fit is kept for {@link #takePlaintext}. */
    SSLEngineResult unwrap(ByteBuffer destination) throws SSLException {
        ByteBuffer source = requireNonNull(records);
        SSLEngineResult result = engine.unwrap(source, destination);
        if (result.getStatus() == Status.BUFFER_OVERFLOW) {
            ByteBuffer whole = buffers.forPlaintext();
            result = engine.unwrap(source, whole);
            if (whole.flip().hasRemaining()) {
                move(whole, destination);
                plaintext = whole.hasRemaining() ? Buffers.join(plaintext, whole) : plaintext;
            }
        }
        incomplete = result.getStatus() == Status.BUFFER_UNDERFLOW;
        boolean idle = !incomplete
                && result.bytesConsumed() == 0
                && result.bytesProduced() == 0
                && !engine.isEnd(result)
                && result.getHandshakeStatus() != HandshakeStatus.NEED_TASK
                && result.getHandshakeStatus() != HandshakeStatus.NEED_WRAP;
        if (idle || (incomplete && source.remaining() >= Buffers.READ_SIZE)) {
            throw new SSLException("The TLS engine makes no progress in reading: " + result);
        }
        return result;
    }

    void takePlaintext(ByteBuffer destination) {
        if (plaintext != null) {
            move(plaintext, destination);
            if (!plaintext.hasRemaining()) {
                plaintext = null;
            }
        }
    }

    /** Gives the loop's buffer back, and lets go of memory that is not needed. */
    void settle() {
        if (records != null && !records.hasRemaining()) {
            records = null;
        } else if (records != null && (borrowed || (incomplete && records.position() > 0))) {
            records = Buffers.join(null, records);
        }
        borrowed = false;
    }

    /** Drops what follows the end of the stream, or a failure. */
    void dropRecords() {
        records = null;
        incomplete = false;
    }

    private static void move(ByteBuffer from, ByteBuffer to) {
        int count = Math.min(from.remaining(), to.remaining());
        to.put(to.position(), from, from.position(), count).position(to.position() + count);
        from.position(from.position() + count);
    }
}
