package io.tickloop.net.buffer;

import org.jspecify.annotations.Nullable;

/** The place of bytes that a stage has yet to give. The stage may complete before the entry is queued, or after. */
public final class LaterBytes extends CopiedBytes {
    private boolean open = true;
    private @Nullable Throwable failure;

    /** The queue that it is in, if any. */
    @Nullable
    OutputQueue queue;

    public boolean isQueued() {
        return queue != null;
    }

    /** Copies the stage's bytes, which lets this entry and those behind it go out. */
    public void complete(byte[] bytes) {
        long before = allocated();
        append(bytes, 0, bytes.length, null);
        open = false;
        if (queue != null) {
            queue.completed(this, allocated() - before);
        }
    }

    public void fail(Throwable cause) {
        failure = cause;
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    @Override
    public boolean isReady() {
        return !open;
    }

    @Override
    void release() {
        queue = null;
        // An open stage keeps this entry, and must not keep the rest of the queue through it.
        next = null;
    }
}
