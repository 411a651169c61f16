package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections of a loop share, for that loop's thread. Each part is made when first needed.
 *
 * <p>The <em>write buffer</em> collects what callbacks write. Each connection that they write to holds one stretch of
 * it until it is served; when the last lets go, the buffer is empty again.
 */
public final class Buffers {
    /** It has no state that could change, so all threads share it. */
    public static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    /** Room in front of newly read bytes, for what the handler left over. */
    public static final int HEADROOM = 4 << 10;

    public static final int READ_SIZE = 64 << 10;

    /** For a pipe whose destination keeps up, where fewer system calls save 3 to 6% of the CPU time. */
    public static final int LARGE_READ_SIZE = 128 << 10;

    /** For a read of which all may have to be kept, while the budget is or may be tight. */
    public static final int SMALL_READ_SIZE = 8 << 10;

    static final int CHUNK_SIZE = 16 << 10;
    public static final int GATHER_SIZE = 128 << 10;

    /** Room for the largest TLS record that the JDK accepts, which is twice what the standard allows. */
    public static final int RECORD_ROOM = 36 << 10;

    /** TLS records are collected for one system call until they have this size. */
    public static final int RECORDS_BATCH = 68 << 10;

    public static final int RECORDS_SIZE = RECORDS_BATCH + RECORD_ROOM;

    private static final int WRITE_SIZE = 128 << 10;
    private static final int SPARE_CHUNKS = 64;

    private final ArrayDeque<byte[]> spareChunks = new ArrayDeque<>();
    private @Nullable ByteBuffer read;
    private @Nullable ByteBuffer write;
    private @Nullable ByteBuffer gather;
    private @Nullable ByteBuffer encrypting;
    private @Nullable ByteBuffer decrypting;
    private @Nullable ByteBuffer plaintext;
    private int writeEnd;
    private int stretches;

    /** Returns the read buffer, positioned after the headroom, with room for so many bytes. */
    public ByteBuffer forReading(int bytes) {
        if (read == null) {
            read = ByteBuffer.allocateDirect(HEADROOM + LARGE_READ_SIZE);
        }
        return read.limit(HEADROOM + bytes).position(HEADROOM);
    }

    /** Returns an empty buffer, in which queued chunks are joined for one system call. */
    public ByteBuffer forGathering(int bytes) {
        if (gather == null) {
            gather = ByteBuffer.allocateDirect(GATHER_SIZE);
        }
        return gather.clear().limit(bytes);
    }

    /** Returns an empty buffer for outgoing TLS records. The JDK's ciphers work in place, and fastest on the heap. */
    public ByteBuffer forEncrypting() {
        if (encrypting == null) {
            encrypting = ByteBuffer.allocate(RECORDS_SIZE);
        }
        return encrypting.clear();
    }

    /** Returns an empty buffer for incoming TLS records, whose plaintext all fits in the read buffer. */
    public ByteBuffer forDecrypting() {
        if (decrypting == null) {
            decrypting = ByteBuffer.allocate(READ_SIZE);
        }
        return decrypting.clear();
    }

    /** Returns an empty buffer for the plaintext of one TLS record. */
    public ByteBuffer forPlaintext() {
        if (plaintext == null) {
            plaintext = ByteBuffer.allocate(RECORD_ROOM);
        }
        return plaintext.clear();
    }

    /** Consumes the second buffer, and returns one with the remaining bytes of both: the first, if it has room. */
    public static ByteBuffer join(@Nullable ByteBuffer first, ByteBuffer second) {
        int added = second.remaining();
        if (first == null) {
            return ByteBuffer.allocate(added).put(second).flip();
        }
        if (added > first.capacity() - first.limit()) {
            // Half as much again, so that many small additions take linear time.
            int needed = first.remaining() + added;
            return ByteBuffer.allocate(needed + needed / 2)
                    .put(first)
                    .put(second)
                    .flip();
        }
        int start = first.position();
        int end = first.limit();
        return first.limit(end + added).position(end).put(second).position(start);
    }

    ByteBuffer forWriting() {
        if (write == null) {
            write = ByteBuffer.allocateDirect(WRITE_SIZE);
        }
        return write.clear();
    }

    int writeEnd() {
        return writeEnd;
    }

    int writeRoom() {
        return WRITE_SIZE - writeEnd;
    }

    void extendStretch(int bytes, boolean isNew) {
        writeEnd += bytes;
        if (isNew) {
            stretches++;
        }
    }

    void releaseStretch() {
        stretches--;
        if (stretches == 0) {
            writeEnd = 0;
        }
    }

    byte[] takeChunk() {
        byte[] spare = spareChunks.pollLast();
        return spare != null ? spare : new byte[CHUNK_SIZE];
    }

    void recycle(byte[] chunk) {
        if (chunk.length == CHUNK_SIZE && spareChunks.size() < SPARE_CHUNKS) {
            spareChunks.addLast(chunk);
        }
    }

    /** A closed connection that the program still holds must not keep this memory. */
    public void release() {
        read = null;
        write = null;
        gather = null;
        encrypting = null;
        decrypting = null;
        plaintext = null;
        spareChunks.clear();
    }
}
