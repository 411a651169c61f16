package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.CLOSED;
import static io.tickloop.net.Requests.CLOSE_WHEN_DONE;
import static io.tickloop.net.Requests.EXPIRE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_OUTPUT;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.NO_MORE_WRITES;
import static io.tickloop.net.Requests.OFFER;
import static io.tickloop.net.Requests.START_TLS;
import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.buffer.Ledger;
import io.tickloop.net.report.Aborted;
import io.tickloop.net.transport.Link;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection through its phases, from its start to {@code onClose}, and makes every call of the handler. It is
 * for the loop's thread, or the one that closes the base. As a task, it serves the connection.
 */
final class Driver implements Runnable, Link.Owner {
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

    final ConnectionLoop loop;
    final Settings settings;
    final Requests requests;
    final Outbox outbox;
    final Sender sender;
    final Receiver receiver;
    final Pipes pipes;
    final Link link;

    /** The neighbours in the loop's list. */
    @Nullable
    Driver older;

    @Nullable
    Driver newer;

    private final SocketConnection connection;
    private final Ledger ledger;
    private Phase phase = Phase.NEW;

    /** Made when it is first needed, so that idle connections do not pay for it. */
    private @Nullable Ending ending;

    /** What the ledger has been charged for input and TLS records. */
    private int charged;

    /** Whether the loop's thread has asked for it to be served, and that has not begun. */
    private boolean scheduled;

    /** Whether the sending part of this turn is still to come, which makes a wake from a callback needless. */
    private boolean receiving;

    /** When bytes last moved in either direction, and the number that showed it. */
    private long progressAt;

    private int progressSeen;

    Driver(SocketConnection connection, ConnectionLoop loop, Settings settings, boolean accepted) {
        this.connection = connection;
        this.loop = loop;
        this.settings = settings;
        this.ledger = settings.bufferBudget.budget.ledger(loop.number);
        this.requests = new Requests(loop, this);
        this.outbox = new Outbox(requests, loop, settings, ledger);
        this.pipes = new Pipes(this, requests, outbox);
        this.sender = new Sender(requests, outbox, this, settings);
        this.receiver = new Receiver(this, requests, outbox, pipes, settings, accepted);
        this.link = new Link(this, accepted);
        this.progressAt = loop.base.now();
    }

    // ---- Starting.

    void startConnecting(SocketAddress address) {
        phase = Phase.CONNECTING;
        loop.add(this);
        try {
            if (!requests.has(FAIL_AT_ONCE)) {
                link.connect(address, settings.forConnecting());
            }
        } catch (Throwable cause) {
            noteThrown(cause);
        }
        loop.serve(this, null);
    }

    /** Takes over a connected channel, which may have inherited options from its listener. */
    void start(SocketChannel channel, boolean fromListener) {
        phase = Phase.CONNECTING;
        loop.add(this);
        try {
            link.adopt(channel, settings.socketOptions, fromListener);
        } catch (Throwable cause) {
            noteThrown(cause);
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
    public void wake() {
        if (!receiving && !scheduled) {
            loop.schedule(this);
            scheduled = true;
        }
    }

    @Override
    public void run() {
        requests.taskBegins();
        scheduled = false;
        loop.serve(this, null);
    }

    @Override
    public void run(IoEvent source, Ready ready) {
        if (ready.isClosed()) {
            requests.noteFailure(ABORT, new ClosedChannelException());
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
            over = over || advance(ready != null && ready.isReadable(), ready != null && ready.isWritable());
        } catch (Throwable cause) {
            receiving = false;
            noteThrown(cause);
        } finally {
            if (over || requests.has(FAIL_AT_ONCE)) {
                finish();
            }
        }
    }

    /** Does all that can be done now, and returns whether the connection is over. */
    private boolean advance(boolean readable, boolean writable) throws IOException {
        outbox.failIfTorn();
        pipes.followDestination();
        if (requests.has(FAIL_AT_ONCE)) {
            return true;
        }
        if (phase == Phase.LINGERING) {
            return linger();
        }
        long receivedBefore = receiver.received();
        Call announcement = phase == Phase.OPENING || phase == Phase.UPGRADING ? shakeHands() : null;
        boolean over = phase == Phase.OPEN ? exchange(announcement, readable, writable) : waitToOpen();
        if (over && !requests.has(FAIL_AT_ONCE) && link.hasSentAlert()) {
            phase = Phase.LINGERING;
            over = linger();
        }
        keepBooks(receiver.received() - receivedBefore);
        return over;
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
            requests.note(0, START_TLS);
        }
        return upgraded ? ConnectionHandler::onSecure : ConnectionHandler::onOpen;
    }

    private boolean waitToOpen() {
        outbox.leaveStage(0);
        if (requests.has(CLOSE | FAIL)) {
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
        receive(transport, announcement, readable);
        outbox.failIfTorn();
        pipes.followDestination();
        if (requests.has(FAIL_AT_ONCE)) {
            return true;
        }
        if (requests.has(CLOSE | FAIL)) {
            ending().afterInput();
        }
        boolean wasDraining = sender.state() == Sender.State.DRAINING;
        send(transport, writable);
        if (wasDraining && sender.state() != Sender.State.DRAINING) {
            ending().drained(!readable && link.isWatchedForReading());
        }
        if (requests.has(NO_MORE_WRITES | CLOSE_WHEN_DONE | FAIL) || pipes.isEnd()) {
            ending().afterOutput();
            if (ending().isOver(transport)) {
                return true;
            }
        }
        boolean upgradeDue = requests.has(START_TLS) && outbox.hasReachedTlsStart();
        link.watch(receiver.prepareToWait(transport, sender), sender.waitsForSocket());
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
            if (!requests.has(FAIL_AT_ONCE)) {
                receiver.receive(transport, readable);
            }
        } catch (IOException failure) {
            ending().readFailed(transport, failure);
        }
        receiving = false;
    }

    private void send(Transport transport, boolean writable) {
        boolean peerHasEnded = receiver.state() == Receiver.State.END_READ || receiver.state() == Receiver.State.ENDED;
        sender.send(transport, writable, receiver.isLate() && pipes.isBothWays(), peerHasEnded);
        if (outbox.hasJustDrained()) {
            if (receiver.input.available() > 0) {
                requests.note(OFFER, 0);
            }
            pipes.wakeSources();
            if (outbox.acceptsWrites()) {
                call(ConnectionHandler::onWritable);
            }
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

    private void keepBooks(long bytesReceived) {
        int progress = (int) (receiver.received() + sender.sent() + sender.drainSteps());
        if (progress != progressSeen) {
            progressSeen = progress;
            progressAt = loop.base.now();
        }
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
            ending = new Ending(this, settings, requests, receiver, outbox, sender, pipes);
        }
        return ending;
    }

    void call(Call callback) {
        try {
            callback.on(connection.handler(), connection);
        } catch (Throwable thrown) {
            requests.noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    /** Sends a pipe's input from where it lies if it can, and returns how much went. */
    int sendDirectly(ByteBuffer bytes) {
        return phase == Phase.OPEN ? sender.sendDirectly(link.transport(), bytes) : 0;
    }

    @Override
    public void cannotConnect(Throwable cause) {
        noteThrown(cause);
        loop.serve(this, null);
    }

    private void noteThrown(Throwable thrown) {
        // A base that is closing refuses events and work. That is no failure here: its close hook is about to come.
        boolean refusal = thrown instanceof IllegalStateException || thrown instanceof RejectedExecutionException;
        if (thrown instanceof IOException failure) {
            try {
                ending().cannotOpen(failure);
            } catch (OutOfMemoryError full) {
                requests.noteFailure(ABORT, failure);
            }
        } else if (!refusal || !loop.base.isClosed()) {
            requests.noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    @Override
    public void refused(Exception cause) {
        requests.fail(ABORT, cause);
    }

    @Override
    public void timedOut(IOException cause) {
        requests.failNamed(EXPIRE, cause);
    }

    // ---- Closing.

    void flushForLastTime() {
        sendLast(true);
    }

    void closeWithBase() {
        requests.noteFailure(EXPIRE, new Aborted("The base was closed"));
        finish();
    }

    private void sendLast(boolean baseCloses) {
        if (phase == Phase.OPEN && !requests.has(ABORT)) {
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
        if (requests.has(EXPIRE)) {
            sendLast(false);
        }
        phase = Phase.RELEASING;
        requests.note(CLOSED, 0);
        Throwable unexpected = null;
        try {
            release();
            pipes.closed();
        } catch (Throwable failure) {
            if (failure instanceof OutOfMemoryError && loop.retry(this)) {
                return;
            }
            unexpected = failure;
        }
        phase = Phase.CLOSED;
        loop.remove(this);
        connection.closed(requests.cause());
        if (unexpected != null) {
            loop.report(unexpected, connection);
        }
    }

    /** It can be repeated. */
    private void release() {
        boolean reset = Ending.resets(requests, sender);
        try {
            sender.abandon();
            if (requests.cause() instanceof OutOfMemoryError) {
                receiver.input.clear();
            }
            receiver.release();
            ledger.writeOff(outbox);
            if (ending != null) {
                ending.release();
            }
        } finally {
            link.close(reset, receiver.state() != Receiver.State.ENDED);
        }
    }

    // ---- For the dump, on any thread.

    Phase phase() {
        return phase;
    }

    long progressAt() {
        return progressAt;
    }

    /** The time that is left of each timeout, by its option. */
    Map<String, Duration> deadlines() {
        Map<String, Duration> all = new HashMap<>(Map.of(
                "readTimeout", receiver.timeLeft(),
                "writeTimeout", sender.timeLeft(),
                "handshakeTimeout", link.handshakeTimeLeft()));
        Ending current = ending;
        if (current != null) {
            all.putAll(current.timeLeft());
        }
        return all;
    }

    // ---- For the transport.

    @Override
    public EventBase base() {
        return loop.base;
    }

    @Override
    public Buffers buffers() {
        return loop.buffers;
    }

    @Override
    public boolean hasQueuedOutput() {
        return !outbox.isEmpty();
    }

    @Override
    public boolean isClosing() {
        return requests.has(CLOSE | FAIL_AFTER_OUTPUT);
    }
}
