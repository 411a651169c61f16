package io.tickloop.net.transport;

import static java.util.Objects.requireNonNull;

import io.tickloop.Callback;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.report.Causes;
import io.tickloop.net.socket.Connector;
import io.tickloop.net.socket.SocketSettings;
import io.tickloop.net.socket.Sockets;
import io.tickloop.net.time.Deadline;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * A connection's way to its peer: it gets the channel, watches it, puts TLS on it, and closes it. Any thread may ask
 * for the addresses and the results of the handshake. All else is for the loop's thread.
 */
public final class Link implements Connector.Outcome, Consumer<Exception> {
    /** Bounds the reads that empty a socket before it is closed. */
    private static final int LAST_READS = 128;

    /** The connection, which is also the callback for the channel's readiness. */
    public interface Owner extends Callback<IoEvent> {
        Transport.Host host();

        /** Whether it is the server's side. */
        boolean isAccepted();

        /** There is a channel now. */
        void connected() throws IOException;

        void cannotConnect(Throwable cause);

        /** The system will not watch the channel. */
        void refused(Exception cause);
    }

    /** The results of a TLS handshake. */
    private record Agreed(SSLSession session, @Nullable String applicationProtocol) {}

    private final Owner owner;
    private volatile @Nullable SocketAddress localAddress;
    private volatile @Nullable SocketAddress remoteAddress;
    private volatile @Nullable Agreed agreed;

    /** The address that was asked for, whose name a TLS client checks. */
    private @Nullable SocketAddress target;

    private @Nullable Connector connector;
    private @Nullable SocketChannel channel;
    private @Nullable Transport transport;
    private @Nullable IoEvent event;

    /** Whether the event has a timeout. */
    private boolean timesSilence;

    /** The count of bytes read when it got that. */
    private int readBeforeSilence;

    public Link(Owner owner) {
        this.owner = owner;
    }

    public void connect(SocketAddress address, SocketSettings settings) throws IOException {
        target = address;
        connector = new Connector(owner.host().base(), address, settings, this);
        connector.start();
    }

    /** Takes over a connected channel, even if it throws. */
    public void adopt(SocketChannel connected, Map<SocketOption<?>, Object> options, boolean hasKeepAliveTimes)
            throws IOException {
        channel = connected;
        Sockets.configure(connected, options, hasKeepAliveTimes);
        attach(connected);
    }

    @Override
    public void connected(SocketChannel connected) throws IOException {
        connector = null;
        channel = connected;
        attach(connected);
        owner.host().wake();
    }

    @Override
    public void cannotConnect(Throwable cause) {
        owner.cannotConnect(cause);
    }

    private void attach(SocketChannel connected) throws IOException {
        localAddress = connected.getLocalAddress();
        remoteAddress = connected.getRemoteAddress();
        transport = new PlainTransport(connected);
        event = owner.host()
                .base()
                .newIo(connected, Interest.READ, owner)
                .persistent()
                .onRefusal(this);
        event.add();
        owner.connected();
    }

    @Override
    public void accept(Exception refusal) {
        owner.refused(refusal);
    }

    public Transport transport() {
        return requireNonNull(transport);
    }

    /** Puts TLS on the channel. The bytes that were read before are the first of the handshake. */
    public void startTls(TlsSettings settings, byte[] readBefore) throws IOException {
        Engine engine = owner.isAccepted()
                ? Engines.forServer(settings)
                : Engines.forClient(settings, target != null ? target : remoteAddress);
        transport = new TlsTransport(owner.host(), settings, engine, transport(), readBefore);
    }

    /** Does what must precede data, and returns whether that is finished. */
    public boolean shakeHands() throws IOException {
        if (transport instanceof TlsTransport tls) {
            if (!tls.handshake()) {
                return false;
            }
            agreed = new Agreed(tls.session(), tls.applicationProtocol());
        }
        return true;
    }

    /** Whether TLS has failed, and the alert that says so is in the kernel. */
    public boolean hasSentAlert() {
        return transport instanceof TlsTransport tls && tls.hasSentAlert();
    }

    /** Lets go of any TLS, and returns the socket that was under it. */
    public Transport dropTls() {
        if (transport instanceof TlsTransport tls) {
            transport = tls.release();
        }
        return transport();
    }

    /** Has the channel watched for what the connection, or a handshake, waits to do. */
    public void watch(boolean toRead, boolean toWrite) {
        if (event != null && transport != null) {
            Interest interest = transport.interest(toRead, toWrite);
            if (event.interest() != interest) {
                event.interest(interest);
            }
        }
    }

    /**
     * Has the owner called with a timeout after so long. A second call changes nothing. Readiness does not restart that
     * time, which would cost each request a reading of the clock, and room in our own kernel is no sign of the peer.
     */
    public void timeSilence(long nanos) {
        if (!timesSilence && event != null) {
            event.addAt(owner.host().base().now() + nanos);
            timesSilence = true;
            readBeforeSilence = transport().channelBytesRead();
        }
    }

    /** Takes that timeout, and returns whether the peer has sent nothing in its time. */
    public boolean hasBeenSilent() {
        timesSilence = false;
        return transport().channelBytesRead() == readBeforeSilence;
    }

    public void stopTimingSilence() {
        if (timesSilence && event != null) {
            event.add();
            timesSilence = false;
        }
    }

    /**
     * An upper bound, for where the kernel does not tell. Linux takes twice the size that it reports for its buffer.
     */
    public long mostBytesInKernel() {
        try {
            return Math.min(bytesWritten(), 2L * requireNonNull(channel).getOption(StandardSocketOptions.SO_SNDBUF));
        } catch (IOException closed) {
            return 0;
        }
    }

    /** The memory of the bytes that the transport holds back. */
    public int allocated() {
        return transport == null ? 0 : transport.allocated();
    }

    /**
     * Closes the channel. It can be repeated.
     *
     * @param peerMaySend whether the socket may have unread bytes, which would turn the close into a reset
     */
    public void close(boolean reset, boolean peerMaySend) {
        try {
            if (connector != null) {
                connector.cancel();
                connector = null;
            }
            if (event != null) {
                event.cancel();
            }
            if (transport != null) {
                Transport socket = dropTls();
                transport = null;
                if (peerMaySend && !reset) {
                    discardUnread(socket);
                }
            }
        } finally {
            if (channel != null && reset) {
                Sockets.reset(channel);
            } else if (channel != null) {
                Sockets.close(channel);
            }
        }
    }

    private void discardUnread(Transport socket) {
        try {
            int reads = 0;
            while (reads < LAST_READS && socket.read(owner.host().buffers().forReading(Buffers.LARGE_READ_SIZE)) > 0) {
                reads++;
            }
        } catch (IOException ignored) {
            // The peer has reset the connection itself.
        }
    }

    // ---- For any thread.

    /** Names the connection for a log, with the name that a handshake under way has asked for. */
    public String describe() {
        SocketAddress peer = target != null ? target : remoteAddress;
        Handshake handshake = runningHandshake();
        String name = handshake == null ? null : handshake.nameAskedFor();
        return (peer == null
                        ? "unconnected connection"
                        : "connection " + (owner.isAccepted() ? "from " : "to ") + Causes.describe(peer))
                + (name == null ? "" : ", asking for \"" + Causes.escape(name).replace("\"", "\\\"") + '"');
    }

    public boolean isTcp() {
        return remoteAddress instanceof InetSocketAddress;
    }

    /** See {@link Transport#channelBytesWritten}. It is zero unless there is a channel. */
    public long bytesWritten() {
        Transport current = transport;
        return current == null ? 0 : current.channelBytesWritten();
    }

    public Duration handshakeTimeLeft() {
        Handshake handshake = runningHandshake();
        return handshake == null ? Deadline.NEVER : handshake.timeLeft();
    }

    private @Nullable Handshake runningHandshake() {
        return transport instanceof TlsTransport tls ? tls.runningHandshake() : null;
    }

    public @Nullable SocketAddress localAddress() {
        return localAddress;
    }

    public @Nullable SocketAddress remoteAddress() {
        return remoteAddress;
    }

    public @Nullable SSLSession session() {
        Agreed current = agreed;
        return current == null ? null : current.session();
    }

    public @Nullable String applicationProtocol() {
        Agreed current = agreed;
        return current == null ? null : current.applicationProtocol();
    }
}
