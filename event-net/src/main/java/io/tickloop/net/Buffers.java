package io.tickloop.net;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections of a loop share, for that loop's thread. Each part is made when first needed.
 *
 * <p>The <em>stage</em> collects what callbacks write. Each writer holds one stretch of it, until the flush that
 * follows the callback; when the last lets go, it is empty again.
 */
final class Buffers {
    /** Room in front of newly read bytes, for what the handler left over. */
    static final int HEADROOM = 4 << 10;

    static final int READ_SIZE = 64 << 10;
    static final int CHUNK_SIZE = 16 << 10;
    static final int GATHER_SIZE = 128 << 10;
    private static final int STAGE_SIZE = 128 << 10;
    private static final int SPARE_CHUNKS = 64;

    private final ArrayDeque<byte[]> spareChunks = new ArrayDeque<>();
    private @Nullable ByteBuffer read;
    private @Nullable ByteBuffer stage;
    private @Nullable ByteBuffer gather;
    private int stageEnd;
    private int stageHolders;

    /** Returns the read buffer, positioned after the headroom, with room for so many bytes. */
    ByteBuffer forReading(int bytes) {
        if (read == null) {
            read = ByteBuffer.allocateDirect(HEADROOM + READ_SIZE);
        }
        return read.limit(HEADROOM + bytes).position(HEADROOM);
    }

    /** Returns an empty buffer, in which queued chunks are joined for one system call. */
    ByteBuffer forGathering(int bytes) {
        if (gather == null) {
            gather = ByteBuffer.allocateDirect(GATHER_SIZE);
        }
        return gather.clear().limit(bytes);
    }

    ByteBuffer stage() {
        if (stage == null) {
            stage = ByteBuffer.allocateDirect(STAGE_SIZE);
        }
        return stage.clear();
    }

    int stageEnd() {
        return stageEnd;
    }

    int stageRoom() {
        return STAGE_SIZE - stageEnd;
    }

    void extendStage(int bytes, boolean newHolder) {
        stageEnd += bytes;
        if (newHolder) {
            stageHolders++;
        }
    }

    void leaveStage() {
        stageHolders--;
        if (stageHolders == 0) {
            stageEnd = 0;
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
    void release() {
        read = null;
        stage = null;
        gather = null;
        spareChunks.clear();
    }
}
