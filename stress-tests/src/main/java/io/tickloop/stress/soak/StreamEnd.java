package io.tickloop.stress.soak;

import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.Input;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One end of an event-net connection. Each byte is a function of its position in the stream, so the receiver notices
 * one that is lost, doubled or out of order. It also checks that {@code onOpen} is first, and {@code onClose} last and
 * only once. One thread at a time may send; the other fields are the loop's until {@link #closed} completes.
 */
class StreamEnd implements ConnectionHandler {
    final CompletableFuture<Connection> opened = new CompletableFuture<>();
    final CompletableFuture<Void> closed = new CompletableFuture<>();

    private final Audit audit;
    private final AtomicLong sent = new AtomicLong();
    private long received;
    private boolean sawEnd;
    private @Nullable Throwable cause;

    StreamEnd(Audit audit) {
        this.audit = audit;
    }

    private static byte byteAt(long position) {
        return (byte) ((position * 0x9E3779B97F4A7C15L) >>> 56);
    }

    /** Sends the next bytes, unless the connection drops them. Returns whether it took them. */
    final boolean send(Connection connection, int count, RandomGenerator random) {
        byte[] bytes = new byte[count];
        long start = sent.get();
        for (int i = 0; i < count; i++) {
            bytes[i] = byteAt(start + i);
        }
        boolean taken = random.nextBoolean() ? connection.write(bytes) : connection.write(ByteBuffer.wrap(bytes));
        sent.addAndGet(taken ? count : 0);
        return taken;
    }

    /** Runs on the loop after that many bytes have been checked. */
    void afterReceiving(Connection connection, int count) {}

    @Override
    public final void onOpen(Connection connection) {
        check(!closed.isDone() && opened.complete(connection), "onOpen ran twice, or after onClose");
    }

    @Override
    public final void onData(Connection connection) {
        checkOpen("onData");
        check(!sawEnd, "onData ran after onEnd");
        Input input = connection.input();
        byte[] bytes = input.readBytes(input.available());
        for (byte each : bytes) {
            check(each == byteAt(received++), "A byte differs from the one that was sent");
        }
        audit.streamedBytes.add(bytes.length);
        afterReceiving(connection, bytes.length);
    }

    @Override
    public final void onEnd(Connection connection) {
        checkOpen("onEnd");
        check(!sawEnd, "onEnd ran twice");
        sawEnd = true;
        connection.close();
    }

    @Override
    public final void onWritable(Connection connection) {
        checkOpen("onWritable");
    }

    @Override
    public final void onClose(Connection connection, @Nullable Throwable cause) {
        check(!closed.isDone(), "onClose ran twice");
        this.cause = cause;
        if (cause != null) {
            opened.completeExceptionally(cause);
        }
        closed.complete(null);
    }

    final void checkGotAllOf(StreamEnd peer) {
        check(
                sawEnd && received == peer.sent.get(),
                "Sent %,d bytes and the end, but %,d came and %s"
                        .formatted(peer.sent.get(), received, sawEnd ? "the end" : "no end"));
    }

    final void checkClosedInOrder() {
        if (cause != null) {
            throw new AssertionError("An orderly close has a cause", cause);
        }
    }

    final void checkCutShort() {
        check(cause != null && !sawEnd, "A connection that was reset looks complete");
    }

    private void checkOpen(String callback) {
        if (!opened.isDone() || closed.isDone()) {
            throw new AssertionError(callback + " ran before onOpen, or after onClose");
        }
    }

    private static void check(boolean holds, String problem) {
        if (!holds) {
            throw new AssertionError(problem);
        }
    }
}
