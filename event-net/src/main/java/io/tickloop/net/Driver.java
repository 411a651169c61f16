package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.net.buffer.Ledger;
import io.tickloop.net.report.Aborted;
import io.tickloop.net.transport.Link;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection through its phases, from its start to {@code onClose}, and makes every call of the handler. It is
 * for the loop's thread, or the one that closes the base. Run as a task or by a timer, it serves the
 * connection.
 */
final class Driver extends Requests implements Link.Owner {
    private static final long PAUSE_FOR_MEMORY = TimeUnit.MILLISECONDS.toNanos(1);

    enum Phase {
        /** The loop has not yet heard of it. */
        NEW,
        CONNECTING,
        /** It has a socket, and does any TLS handshake before {@code onOpen}. */
        OPENING,
        OPEN,
        /** It does the handshake of STARTTLS. */
        UPGRADING,
        /** It has sent a TLS alert, and waits for the peer's end so that no reset overtakes that. */
        LINGERING,
        /** It is over, and frees what it holds. It stays here only while that runs out of memory. */
        RELEASING,
        CLOSED
    }

    /** One of the handler's methods. */
    interface Call {
        void on(ConnectionHandler handler, Connection connection) throws Exception;
    }

    final Settings settings;
    final Outbox outbox;
    final Sender sender;
    final Receiver receiver;
    final Link link;

    /** The neighbours in the loop's list. */
    @Nullable
    Driver older;

    @Nullable
    Driver newer;

    private final SocketConnection connection;
    private final boolean accepted;
    private Phase phase = Phase.NEW;

    // The pipes and the ending are made when they are first needed, so that idle connections do not pay for them.
    private volatile @Nullable Pipes pipes;
    private @Nullable Ending ending;

    /** What the ledger has been charged for input and TLS records. */
    private int charged;

    /** Whether the loop's thread has asked for it to be served, and that has not begun. */
    private boolean scheduled;

    /** Whether the sending part of this turn is still to come, which makes a wake from a callback needless. */
    private boolean receiving;

    /** When bytes last moved in either direction. */
    private long progressAt;

    Driver(SocketConnection connection, ConnectionLoop loop, Settings settings, boolean accepted) {
        super(loop);
        this.connection = connection;
        this.settings = settings;
        this.accepted = accepted;
        this.link = new Link(this);
        this.outbox = new Outbox(this, settings);
        this.sender = new Sender(this, link, outbox, settings);
        this.receiver = new Receiver(this);
        this.progressAt = loop.base.now();
    }

    // ---- For any thread.

    /** Null unless {@link #pipes} has been called. */
    @Nullable
    Pipes pipesIfAny() {
        return pipes;
    }

    synchronized Pipes pipes() {
        if (pipes == null) {
            pipes = new Pipes(this);
        }
        return pipes;
    }

    @Override
    public boolean isAccepted() {
        return accepted;
    }

    @Override
    String describe() {
        return link.describe();
    }

    Phase phase() {
        return phase;
    }

    long progressAt() {
        return progressAt;
    }

    @Nullable
    Ending endingIfAny() {
        return ending;
    }

    // ---- Starting.

    void startConnecting(SocketAddress address) {
        phase = Phase.CONNECTING;
        loop.add(this);
        try {
            if (!has(FAIL_AT_ONCE)) {
                link.connect(address, settings.forConnecting());
            }
        } catch (Throwable failure) {
            noteThrown(failure);
        }
        loop.serve(this, null);
    }

    /** Takes over a connected channel, which may have inherited options from its listener. */
    void start(SocketChannel channel, boolean fromListener) {
        phase = Phase.CONNECTING;
        loop.add(this);
        try {
            link.adopt(channel, settings.socketOptions, fromListener);
        } catch (Throwable failure) {
            noteThrown(failure);
        }
        loop.serve(this, null);
    }

    @Override
    public void connected() throws IOException {
        if (settings.tlsContext != null) {
            link.startTls(settings.forTls(), Receiver.NO_BYTES);
        }
        phase = Phase.OPENING;
    }

    // ---- Being served.

    @Override
    void wakeOnLoop() {
        if (!receiving && !scheduled) {
            loop.schedule(this);
            scheduled = true;
        }
    }

    @Override
    void wakeWithoutFail() {
        while (true) {
            try {
                wake();
                return;
            } catch (OutOfMemoryError full) {
                if (loop.base.isLoopThread()) {
                    link.watch(true, true); // The loop must not wait, so the socket's readiness has to do.
                    return;
                }
                LockSupport.parkNanos(this, PAUSE_FOR_MEMORY);
            }
        }
    }

    @Override
    public void run() {
        taskBegins();
        scheduled = false;
        loop.serve(this, null);
    }

    @Override
    public void run(IoEvent source, Ready ready) {
        if (ready.isClosed()) {
            noteFailure(ABORT, new ClosedChannelException());
        }
        loop.serve(this, ready);
    }

    /** Serves it right after the connection whose callback woke it. */
    void followUp() {
        scheduled = false;
        serve(null);
    }

    void serve(@Nullable Ready ready) {
        if (phase == Phase.NEW || phase == Phase.CLOSED || loop.base.isClosed()) {
            return;
        }
        boolean over = phase == Phase.RELEASING;
        try {
            if (!over && ready != null && ready.isTimeout()) {
                sender.peerIsSilent();
            }
            over = over || advance(ready != null && ready.isReadable(), ready != null && ready.isWritable());
        } catch (Throwable failure) {
            receiving = false;
            noteThrown(failure);
        } finally {
            if (over || has(FAIL_AT_ONCE)) {
                finish();
            }
        }
    }

    /** Does all that can be done now, and returns whether the connection is over. */
    private boolean advance(boolean readable, boolean writable) throws IOException {
        noteFailuresElsewhere();
        if (has(FAIL_AT_ONCE)) {
            return true;
        }
        if (phase == Phase.LINGERING) {
            return linger();
        }
        long receivedBefore = receiver.received();
        long sentBefore = sender.sent();
        int fallsBefore = falls();
        Call announcement = phase == Phase.OPENING || phase == Phase.UPGRADING ? shakeHands() : null;
        boolean over = phase == Phase.OPEN ? exchange(announcement, readable, writable) : waitToOpen();
        if (over && !has(FAIL_AT_ONCE) && link.hasSentAlert()) {
            phase = Phase.LINGERING;
            over = linger();
        }
        keepBooks(receiver.received() - receivedBefore, sender.sent() != sentBefore || falls() > fallsBefore);
        return over;
    }

    /** How often the kernel has been seen to deliver bytes while the connection waited for that. */
    private int falls() {
        return sender.falls() + (ending == null ? 0 : ending.falls());
    }

    /** A torn write and the end of a pipe's destination only wake it, and make no request. */
    private void noteFailuresElsewhere() {
        outbox.failIfTorn();
        if (pipes != null) {
            pipes.followDestination();
        }
    }

    /** Returns the callback that is due if the handshake is done, or there is none. */
    private @Nullable Call shakeHands() {
        try {
            if (sender.state() == Sender.State.CUT || !link.shakeHands()) {
                return null;
            }
        } catch (IOException failure) {
            ending().cannotOpen(failure);
            return null;
        }
        boolean upgraded = phase == Phase.UPGRADING;
        phase = Phase.OPEN;
        if (upgraded) {
            outbox.removeTlsStart();
            note(0, START_TLS);
        }
        return upgraded ? ConnectionHandler::onSecure : ConnectionHandler::onOpen;
    }

    private boolean waitToOpen() {
        outbox.queueRecent(0);
        if (has(CLOSE | FAIL)) {
            ending().afterInput();
            if (ending().isOverUnopened()) {
                return true;
            }
        }
        link.watch(false, false);
        return false;
    }

    private boolean exchange(@Nullable Call announcement, boolean readable, boolean writable) throws IOException {
        Transport transport = link.transport();
        // A timeout tries the socket first, so that a stall of the loop does not end a live connection.
        boolean late = ending != null && ending.isLate();
        receive(transport, announcement, readable || late);
        noteFailuresElsewhere();
        if (has(FAIL_AT_ONCE)) {
            return true;
        }
        if (has(CLOSE | FAIL)) {
            ending().afterInput();
        }
        send(transport, writable, late || receiver.isLate());
        outbox.failIfTorn();
        if (has(NO_MORE_WRITES | CLOSE_WHEN_DONE | FAIL) || (pipes != null && pipes.isEnd())) {
            ending().afterOutput();
            if (ending().isOver(transport)) {
                return true;
            }
        }
        boolean upgradeDue = has(START_TLS) && outbox.hasReachedTlsStart();
        link.watch(receiver.prepareToWait(transport, sender), sender.state() == Sender.State.BLOCKED);
        if (upgradeDue) {
            link.startTls(requireNonNull(connection.upgrade()).forTls(), receiver.takeInputForHandshake());
            phase = Phase.UPGRADING;
            wake();
        }
        return false;
    }

    private void receive(Transport transport, @Nullable Call announcement, boolean readable) {
        receiving = true;
        if (announcement != null) {
            call(announcement);
        }
        try {
            if (!has(FAIL_AT_ONCE)) {
                receiver.receive(transport, readable);
            }
        } catch (IOException failure) {
            ending().readFailed(transport, failure);
        }
        receiving = false;
    }

    private void send(Transport transport, boolean writable, boolean insist) {
        sender.send(transport, writable, insist);
        if (outbox.hasJustDrained()) {
            if (receiver.input.available() > 0) {
                note(OFFER, 0);
            }
            wakeSources();
            if (outbox.acceptsWrites()) {
                call(ConnectionHandler::onWritable);
            }
        }
    }

    void wakeSources() {
        if (pipes != null) {
            pipes.wakeSources();
        }
    }

    private boolean linger() {
        Transport socket = link.dropTls();
        link.watch(true, false);
        try {
            sender.endAfterAlert(socket);
            receiver.discard(socket);
        } catch (IOException peerHasLeft) {
            return true;
        }
        return receiver.state() == Receiver.State.ENDED || ending().hasWaitedForPeersEnd();
    }

    private void keepBooks(long bytesReceived, boolean peerTookBytes) {
        if (bytesReceived > 0 || peerTookBytes) {
            progressAt = loop.base.now();
        }
        Ledger ledger = outbox.ledger();
        int allocated = receiver.allocated() + link.allocated();
        ledger.charge(outbox, allocated - charged);
        charged = allocated;
        if (allocated > 0 && bytesReceived > 0) {
            ledger.noteProgress(outbox, bytesReceived);
        }
        ledger.enforce();
    }

    private Ending ending() {
        if (ending == null) {
            ending = new Ending(this);
        }
        return ending;
    }

    void call(Call callback) {
        try {
            callback.on(connection.handler(), connection);
        } catch (Throwable thrown) {
            noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    /** Sends a pipe's input from where it lies if it can, and returns how much went. */
    int sendDirectly(ByteBuffer bytes) {
        int count = phase == Phase.OPEN ? sender.sendDirectly(link.transport(), bytes) : 0;
        progressAt = count > 0 ? loop.base.now() : progressAt;
        return count;
    }

    @Override
    public void cannotConnect(Throwable failure) {
        noteThrown(failure);
        loop.serve(this, null);
    }

    private void noteThrown(Throwable thrown) {
        // A base that is closing refuses events and work. That is no failure here: its close hook is about to come.
        boolean refusal = thrown instanceof IllegalStateException || thrown instanceof RejectedExecutionException;
        if (thrown instanceof IOException failure) {
            try {
                ending().cannotOpen(failure);
            } catch (OutOfMemoryError full) {
                noteFailure(ABORT, failure);
            }
        } else if (!refusal || !loop.base.isClosed()) {
            noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    @Override
    public void refused(Exception failure) {
        fail(ABORT, failure);
    }

    @Override
    public boolean hasQueuedOutput() {
        return !outbox.isEmpty();
    }

    // ---- Closing.

    void flushForLastTime() {
        sendLast(true);
    }

    void closeWithBase() {
        noteFailure(EXPIRE, new Aborted("The base was closed"));
        finish();
    }

    private void sendLast(boolean baseCloses) {
        if (phase == Phase.OPEN && !has(ABORT)) {
            try {
                ending().sendLast(link.transport(), baseCloses);
            } catch (Throwable failure) {
                // A failure is on its way to the handler already, and the stream does not count as complete.
                sender.abandon();
            }
        }
    }

    /** Frees first and tells after, since telling may need the memory. */
    private void finish() {
        if (has(EXPIRE)) {
            sendLast(false);
        }
        phase = Phase.RELEASING;
        note(CLOSED, 0);
        Throwable unexpected = null;
        try {
            release();
            if (pipes != null) {
                pipes.closed();
            }
        } catch (Throwable failure) {
            if (failure instanceof OutOfMemoryError && loop.retry(this)) {
                return;
            }
            unexpected = failure;
        }
        phase = Phase.CLOSED;
        loop.remove(this);
        connection.closed(cause());
        if (unexpected != null) {
            loop.report(unexpected, connection);
        }
    }

    /** It can be repeated. */
    private void release() {
        boolean reset = Ending.resets(this, sender);
        try {
            sender.abandon();
            if (cause() instanceof OutOfMemoryError) {
                receiver.input.clear();
            }
            receiver.release();
            outbox.ledger().writeOff(outbox);
            if (ending != null) {
                ending.release();
            }
        } finally {
            link.close(reset, receiver.state() != Receiver.State.ENDED);
        }
    }
}
