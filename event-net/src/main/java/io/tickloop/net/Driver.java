package io.tickloop.net;

import static io.tickloop.net.Requests.ABORT;
import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.CLOSE_WHEN_DONE;
import static io.tickloop.net.Requests.EXPIRE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.NO_MORE_WRITES;
import static io.tickloop.net.Requests.OFFER;
import static io.tickloop.net.Requests.START_TLS;
import static java.util.Objects.requireNonNull;

import io.tickloop.IoEvent;
import io.tickloop.Ready;
import io.tickloop.net.report.Aborted;
import io.tickloop.net.transport.Link;
import io.tickloop.net.transport.Transport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection through its phases, from its start to {@code onClose}, and makes every call of the handler. It is
 * for the loop's thread, or the one that closes the base.
 */
final class Driver implements Link.Owner {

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

    final SocketConnection connection;
    final Settings settings;
    final Requests requests;
    final Outbox outbox;
    final Sender sender;
    final Receiver receiver;
    final Link link;

    /** The neighbours in the loop's list. */
    @Nullable
    Driver older;

    @Nullable
    Driver newer;

    private final boolean accepted;
    private Phase phase = Phase.NEW;

    // The pipes and the ending are made when they are first needed, so that idle connections do not pay for them.
    private volatile @Nullable Pipes pipes;
    private @Nullable Ending ending;

    /** When bytes last moved in either direction. */
    private long progressAt;

    /** What it has taken of the {@link HeapShare}. */
    private short share;

    Driver(SocketConnection connection, ConnectionLoop loop, Settings settings, boolean accepted) {
        this.requests = new Requests(loop, this);
        this.connection = connection;
        this.settings = settings;
        this.accepted = accepted;
        this.link = new Link(this);
        this.outbox = new Outbox(this);
        this.sender = new Sender(this);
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
    public Transport.Host host() {
        return requests;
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
        enlist();
        try {
            if (!requests.has(FAIL_AT_ONCE)) {
                link.connect(address, settings.forConnecting());
            }
        } catch (Throwable failure) {
            noteThrown(failure);
        }
        requests.loop.serve(this, null);
    }

    /** Takes over a connected channel, which may have inherited its keep-alive times from its listener. */
    void start(SocketChannel channel, boolean hasKeepAliveTimes) {
        enlist();
        try {
            link.adopt(channel, settings.socketOptions, hasKeepAliveTimes);
        } catch (Throwable failure) {
            noteThrown(failure);
        }
        requests.loop.serve(this, null);
    }

    private void enlist() {
        phase = Phase.CONNECTING;
        requests.loop.add(this);
        takeShare(HeapShare.sizeOf(settings));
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
    public void run(IoEvent source, Ready ready) {
        if (ready.isClosed()) {
            requests.noteFailure(ABORT, new ClosedChannelException());
        }
        requests.loop.serve(this, ready);
    }

    void serve(@Nullable Ready ready) {
        if (phase == Phase.NEW || phase == Phase.CLOSED || requests.base().isClosed()) {
            return;
        }
        boolean over = phase == Phase.RELEASING;
        try {
            if (!over && ready != null && ready.isTimeout()) {
                sender.checkOnPeer();
            }
            over = over || advance(ready != null && ready.isReadable(), ready != null && ready.isWritable());
        } catch (Throwable failure) {
            requests.setSendingFollows(false);
            noteThrown(failure);
        } finally {
            if (over || requests.has(FAIL_AT_ONCE)) {
                finish();
            }
        }
    }

    /** Does all that can be done now, and returns whether the connection is over. */
    private boolean advance(boolean readable, boolean writable) throws IOException {
        noteFailuresElsewhere();
        if (requests.has(FAIL_AT_ONCE)) {
            return true;
        }
        if (phase == Phase.LINGERING) {
            return linger();
        }
        long receivedBefore = receiver.received();
        int fallsBefore = falls();
        Call announcement = phase == Phase.OPENING || phase == Phase.UPGRADING ? shakeHands() : null;
        boolean over = phase == Phase.OPEN ? exchange(announcement, readable, writable) : waitToOpen();
        if (over && !requests.has(FAIL_AT_ONCE) && link.hasSentAlert()) {
            phase = Phase.LINGERING;
            over = linger();
        }
        long received = receiver.received() - receivedBefore;
        if (received > 0 || falls() > fallsBefore) {
            progressAt = requests.base().now();
        }
        outbox.keepBooks(receiver.allocated() + link.allocated(), received);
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
            requests.note(0, START_TLS);
        }
        return upgraded ? ConnectionHandler::onSecure : ConnectionHandler::onOpen;
    }

    private boolean waitToOpen() {
        outbox.queueRecent(0);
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
        // A timeout tries the socket first, so that a stall of the loop does not end a live connection.
        boolean late = ending != null && ending.isLate();
        receive(transport, announcement, readable || late);
        noteFailuresElsewhere();
        if (requests.has(FAIL_AT_ONCE)) {
            return true;
        }
        if (requests.has(CLOSE | FAIL)) {
            ending().afterInput();
        }
        send(transport, writable, late || receiver.isLate());
        outbox.failIfTorn();
        if (requests.has(NO_MORE_WRITES | CLOSE_WHEN_DONE | FAIL) || (pipes != null && pipes.isEnd())) {
            ending().afterOutput();
            if (ending().isOver(transport)) {
                return true;
            }
        }
        boolean upgradeDue = requests.has(START_TLS) && outbox.hasReachedTlsStart();
        link.watch(receiver.prepareToWait(transport), sender.state() == Sender.State.BLOCKED);
        if (upgradeDue && !connection.makeRoomForEngine()) {
            return true;
        }
        if (upgradeDue) {
            link.startTls(requireNonNull(connection.upgrade()).forTls(), receiver.takeInputForHandshake());
            phase = Phase.UPGRADING;
            requests.wake();
        }
        return false;
    }

    private void receive(Transport transport, @Nullable Call announcement, boolean readable) {
        requests.setSendingFollows(true);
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
        requests.setSendingFollows(false);
    }

    private void send(Transport transport, boolean writable, boolean insist) {
        long writtenBefore = transport.channelBytesWritten();
        sender.send(transport, writable, insist);
        if (transport.channelBytesWritten() != writtenBefore) {
            progressAt = requests.base().now(); // At once, since a timeout may judge by it in this turn.
        }
        boolean waitsForRoom = sender.state() == Sender.State.BLOCKED && outbox.mustWaitForSocket();
        if (!waitsForRoom && outbox.hasJustDrained()) {
            if (receiver.input.available() > 0) {
                requests.note(OFFER, 0);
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
            requests.noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    /** Sends a pipe's input from where it lies if it can, and returns how much went. */
    int sendDirectly(ByteBuffer bytes) {
        int count = phase == Phase.OPEN ? sender.sendDirectly(link.transport(), bytes) : 0;
        progressAt = count > 0 ? requests.base().now() : progressAt;
        return count;
    }

    @Override
    public void cannotConnect(Throwable failure) {
        noteThrown(failure);
        requests.loop.serve(this, null);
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
        } else if (!refusal || !requests.base().isClosed()) {
            requests.noteFailure(ABORT, thrown);
            connection.reportAtClose(thrown);
        }
    }

    @Override
    public void refused(Exception failure) {
        requests.fail(ABORT, failure);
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
        requests.note(Requests.CLOSED, 0);
        Throwable unexpected = null;
        try {
            release();
            if (pipes != null) {
                pipes.closed();
            }
        } catch (Throwable failure) {
            if (failure instanceof OutOfMemoryError && requests.loop.retry(requests)) {
                return;
            }
            unexpected = failure;
        }
        phase = Phase.CLOSED;
        requests.loop.remove(this);
        connection.closed(requests.cause());
        if (unexpected != null) {
            requests.loop.report(unexpected, connection);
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
            if (ending != null) {
                ending.release();
            }
            outbox.closeBooks();
        } finally {
            link.close(reset, receiver.state() != Receiver.State.ENDED);
        }
    }

    void takeShare(int bytes) {
        HeapShare.take(bytes);
        share = (short) (share + bytes);
    }

    void giveShareBack() {
        takeShare(-share);
    }
}
