package io.tickloop.net.transport;

import static java.util.Objects.requireNonNullElse;

import io.tickloop.Interest;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.time.Deadline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Takes an engine through its TLS handshake, on the loop's thread.
 *
 * <p>The engine's costly steps, and its calls of key and trust managers, are <em>tasks</em> that run on an executor. A
 * running task holds the engine's lock, so until it is done the loop makes no call of the engine at all. A connection
 * that closes meanwhile just drops the engine.
 */
final class Handshake {
    /** A first task that has waited for this part of the timeout, or for the longest patience, shows a backlog. */
    private static final int PATIENCE = 4;

    private static final Duration LONGEST_PATIENCE = Duration.ofMillis(2500);

    private final Transport.Host host;
    private final Engine engine;
    private final RecordReader reader;
    private final RecordWriter writer;
    private final HandshakeQueue queue;
    private final Duration timeout;
    private final Deadline deadline;
    /** That of the latest task. */
    private HandshakeQueue.@Nullable Ticket ticket;

    private @Nullable CompletableFuture<?> taskResult;
    private boolean begun;
    private boolean hasUnwrapped;
    private volatile @Nullable String nameAskedFor;

    private interface Work {
        void run() throws SSLException;
    }

    Handshake(Transport.Host host, TlsSettings settings, Engine engine, RecordReader reader, RecordWriter writer) {
        this.host = host;
        this.engine = engine;
        this.reader = reader;
        this.writer = writer;
        this.queue = requireNonNullElse(settings.queue(), HandshakeQueue.SHARED);
        this.nameAskedFor = engine.ssl.getUseClientMode() ? engine.ssl.getPeerHost() : null;
        this.timeout = settings.handshakeTimeout();
        this.deadline = new Deadline(host.base(), timeout, host);
    }

    /** Does what can be done now, with one read at most, and returns whether the handshake is finished. */
    boolean advance() throws IOException {
        try {
            writer.flush();
            if (step()) {
                engine.checkPeerName();
                return true;
            }
        } catch (SSLException failure) {
            writer.writeAlert(failure);
            throw failure;
        } finally {
            reader.settle();
        }
        // Progress does not restart it, or a peer could drag a handshake out byte by byte.
        deadline.update(true, false);
        if (deadline.hasPassed()) {
            host.timedOut(Deadline.failure("The TLS handshake did not finish", "handshakeTimeout", timeout));
        }
        return false;
    }

    Interest interest(Transport socket) {
        return socket.interest(taskResult == null, writer.hasUnsent());
    }

    /** The name that the client wants the server to have, if there is one. Any thread may ask. */
    @Nullable
    String nameAskedFor() {
        return nameAskedFor;
    }

    Duration timeLeft() {
        return Deadline.timeLeft(deadline);
    }

    void cancel() {
        deadline.cancel();
        if (ticket != null && taskResult != null) {
            ticket.withdraw();
            taskResult.cancel(false);
        }
    }

    private boolean step() throws IOException {
        if (!begun) {
            begun = true;
            if (engine.ssl.getUseClientMode()) {
                // A client begins by making keys.
                offload(engine::beginHandshake);
                return false;
            }
            engine.beginHandshake();
        }
        if (taskResult == null) {
            return exchange(engine.ssl.getHandshakeStatus(), true);
        }
        if (!taskResult.isDone()) {
            return false;
        }
        collect(taskResult);
        // The engine keeps a task's failure for the next wrap or unwrap, whatever its status says.
        return exchange(writer.writeMessages(), false);
    }

    private boolean exchange(HandshakeStatus first, boolean readSocket) throws IOException {
        boolean mayRead = readSocket;
        for (HandshakeStatus status = first; ; status = engine.ssl.getHandshakeStatus()) {
            if (engine.ssl.isInboundDone() || engine.ssl.isOutboundDone()) {
                throw closedByPeer();
            }
            switch (status) {
                case NEED_TASK -> {
                    offloadEngineTasks();
                    return false;
                }
                case NEED_WRAP -> writer.writeMessages();
                case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
                    if (!reader.hasRecord()) {
                        if (!mayRead || !readSocket()) {
                            return false;
                        }
                        mayRead = false;
                    }
                    if (nameAskedFor == null && !hasUnwrapped) {
                        nameAskedFor = reader.serverName();
                    }
                    ByteBuffer record = engine.ssl.getUseClientMode() ? reader.takeDataRecord() : null;
                    if (record != null) {
                        offloadUnwrap(record);
                        return false;
                    }
                    hasUnwrapped |= reader.unwrap(Buffers.EMPTY).bytesConsumed() > 0;
                }
                case FINISHED, NOT_HANDSHAKING -> {
                    return true;
                }
            }
        }
    }

    private boolean readSocket() throws IOException {
        int count;
        try {
            // Data may follow the last message, and the budget may have no room for much of it.
            count = reader.fill(Buffers.SMALL_READ_SIZE);
        } catch (IOException broken) {
            throw cutShort(broken);
        }
        if (count < 0) {
            throw cutShort(writer.failure());
        }
        return count > 0;
    }

    private static SSLHandshakeException closedByPeer() {
        return new SSLHandshakeException("The peer closed TLS during the handshake");
    }

    private static SSLHandshakeException cutShort(@Nullable IOException cause) {
        var failure = new SSLHandshakeException(
                "The connection ended during the TLS handshake" + (cause == null ? "" : ": " + cause));
        failure.initCause(cause);
        return failure;
    }

    private void offloadEngineTasks() throws SSLException {
        Runnable first = engine.ssl.getDelegatedTask();
        if (first == null) {
            throw new SSLException("The TLS engine waits for a task, but has none to run");
        }
        // A local, so that the task keeps only the engine and not the connection.
        Engine busy = engine;
        offload(() -> runTasks(busy, first));
    }

    /**
     * The JDK makes no task of a Finished message that has a record of its own. In TLS 1.3 a client answers that
     * message by calling its key manager and signing, and it cannot be told from the other encrypted ones beforehand.
     */
    private void offloadUnwrap(ByteBuffer record) {
        Engine busy = engine;
        offload(() -> {
            SSLEngineResult result = busy.unwrap(record, Buffers.EMPTY);
            if (result.getStatus() == Status.CLOSED) {
                throw closedByPeer();
            }
            if (record.hasRemaining()) {
                throw new SSLException("The TLS engine did not take a record of the handshake: " + result);
            }
            runTasks(busy, busy.ssl.getDelegatedTask());
        });
    }

    private static void runTasks(Engine engine, @Nullable Runnable first) {
        for (Runnable next = first; next != null; next = engine.ssl.getDelegatedTask()) {
            next.run();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The result is looked at when the connection is served.
    private void offload(Work work) {
        Duration patience = Deadline.shorter(timeout.dividedBy(PATIENCE), LONGEST_PATIENCE);
        ticket = queue.ticket(ticket == null, host.base(), patience.toNanos());
        taskResult = host.base().offload(ticket, () -> {
            work.run();
            return true;
        });
        taskResult.whenComplete((done, error) -> host.wake());
    }

    private void collect(CompletableFuture<?> result) throws SSLException {
        taskResult = null;
        try {
            result.join();
        } catch (CompletionException wrapper) {
            if (wrapper.getCause() instanceof SSLException failure) {
                throw failure;
            }
            throw new SSLException("A task of the TLS handshake failed: " + wrapper.getCause(), wrapper.getCause());
        }
    }
}
