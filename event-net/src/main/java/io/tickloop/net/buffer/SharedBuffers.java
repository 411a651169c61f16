package io.tickloop.net.buffer;

import java.nio.ByteBuffer;
import java.util.IdentityHashMap;

/** Counts the users of buffers, each of which is known by its identity. Its owner guards it. */
final class SharedBuffers {
    private final IdentityHashMap<ByteBuffer, int[]> users = new IdentityHashMap<>(4);

    /** Returns whether this is the buffer's first user. */
    boolean retain(ByteBuffer buffer) {
        return users.computeIfAbsent(buffer, unknown -> new int[1])[0]++ == 0;
    }

    /** Returns whether this was the buffer's last user. */
    boolean release(ByteBuffer buffer) {
        int[] count = users.get(buffer);
        if (count == null || --count[0] > 0) {
            return false;
        }
        users.remove(buffer);
        return true;
    }
}
