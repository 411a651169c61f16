package io.tickloop.net.socket;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.net.report.Causes;
import io.tickloop.net.time.Deadline;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds a socket for an outgoing connection, on the loop's thread. As in RFC 8305, the next address is tried 250 ms
 * after the last, or as soon as an attempt fails. Earlier attempts go on, and the first to connect wins.
 */
public final class Connector {
    private static final Duration STAGGER = Duration.ofMillis(250);
    private static final long LONGEST_RETRY_MILLIS = 100;

    private final Outcome outcome;
    private final SocketSettings settings;
    private final EventBase base;
    private final SocketAddress target;
    private final Queue<SocketAddress> untried = new ArrayDeque<>();
    private final List<Attempt> attempts = new ArrayList<>();
    private final Event stagger;
    private final Event deadline;
    private @Nullable CompletableFuture<?> lookup;
    private long retryMillis = 1;
    private boolean over;

    /** Told how the search for a socket has ended. */
    public interface Outcome {
        /** Takes the channel over, even if it throws. */
        void connected(SocketChannel channel) throws IOException;

        void cannotConnect(Throwable cause);
    }

    private interface Step {
        void run() throws IOException;
    }

    private static final class Attempt {
        final SocketAddress address;

        @Nullable
        SocketChannel channel;

        @Nullable
        IoEvent event;

        @Nullable
        Exception error;

        Attempt(SocketAddress address) {
            this.address = address;
        }

        void stop() {
            if (event != null) {
                event.cancel();
            }
            if (channel != null) {
                Sockets.close(channel);
            }
        }
    }

    public Connector(EventBase base, SocketAddress target, SocketSettings settings, Outcome outcome) {
        this.base = base;
        this.settings = settings;
        this.outcome = outcome;
        this.target = target;
        this.stagger = base.newTimer((event, ready) -> guarded(this::tryNextOrAgain));
        this.deadline = base.newTimer((event, ready) -> guarded(this::timeOut)).named("connectTimeout");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action passes its own failures to the connection.
    public void start() throws IOException {
        Duration timeout = settings.connectTimeout();
        if (!timeout.equals(Deadline.NEVER)) {
            deadline.add(timeout);
        }
        if (target instanceof InetSocketAddress named && named.isUnresolved()) {
            CompletableFuture<List<InetAddress>> addresses = Lookup.start(base, named.getHostString(), settings);
            lookup = addresses;
            addresses.whenComplete((found, error) -> guarded(() -> {
                if (error != null) {
                    throw lookupFailure(named.getHostString(), error);
                }
                found.forEach(address -> untried.add(new InetSocketAddress(address, named.getPort())));
                tryNext();
            }));
        } else {
            untried.add(target);
            tryNext();
        }
    }

    public void cancel() {
        over = true;
        stagger.cancel();
        deadline.cancel();
        if (lookup != null) {
            lookup.cancel(false);
        }
        attempts.forEach(Attempt::stop);
    }

    private void guarded(Step step) {
        if (over || base.isClosed()) {
            return;
        }
        try {
            step.run();
        } catch (Throwable cause) {
            over = true;
            outcome.cannotConnect(cause);
        }
    }

    private void tryNext() throws IOException {
        while (!untried.isEmpty()) {
            var attempt = new Attempt(untried.remove());
            attempts.add(attempt);
            SocketChannel channel;
            boolean connected;
            try {
                channel = Sockets.openFor(attempt.address);
                attempt.channel = channel;
                Sockets.configure(channel, settings.socketOptions(), false);
                connected = channel.connect(attempt.address);
            } catch (IOException | IllegalArgumentException | UnsupportedOperationException error) {
                attempt.error = error;
                attempt.stop();
                if (isBacklogFull(attempt.address, error)) {
                    // A Unix socket turns a client away where TCP would let it wait.
                    stagger.add(retryMillis, TimeUnit.MILLISECONDS);
                    retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
                    return;
                }
                continue;
            }
            if (connected) {
                win(attempt, channel);
                return;
            }
            attempt.event = base.newIo(
                            channel, Interest.WRITE, (event, ready) -> guarded(() -> check(attempt, channel)))
                    .persistent()
                    .onRefusal(refusal -> guarded(() -> giveUp(attempt, refusal)));
            attempt.event.add();
            if (!untried.isEmpty()) {
                stagger.add(STAGGER);
            }
            return;
        }
        if (attempts.stream().allMatch(attempt -> attempt.error != null)) {
            throw withErrors(new ConnectException("Cannot connect to " + name() + ": " + outcomes()));
        }
    }

    private static boolean isBacklogFull(SocketAddress address, Exception error) {
        return address instanceof UnixDomainSocketAddress
                && error.getClass() == SocketException.class
                && FullBacklog.isCauseOf((SocketException) error);
    }

    private void tryNextOrAgain() throws IOException {
        if (target instanceof UnixDomainSocketAddress) {
            attempts.clear();
            untried.add(target);
        }
        tryNext();
    }

    private void check(Attempt attempt, SocketChannel channel) throws IOException {
        try {
            if (!channel.finishConnect()) {
                return;
            }
        } catch (IOException error) {
            giveUp(attempt, error);
            return;
        }
        win(attempt, channel);
    }

    private void giveUp(Attempt attempt, Exception error) throws IOException {
        attempt.error = error;
        attempt.stop();
        tryNext();
    }

    private void win(Attempt attempt, SocketChannel channel) throws IOException {
        // With nobody listening on a local port, the kernel may give that very port to the socket that connects to it.
        if (attempt.address instanceof InetSocketAddress
                && channel.getLocalAddress().equals(channel.getRemoteAddress())) {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            giveUp(attempt, new ConnectException("Connection refused: the socket had connected to itself"));
            return;
        }
        attempt.channel = null;
        cancel();
        outcome.connected(channel);
    }

    private void timeOut() throws IOException {
        throw withErrors(new SocketTimeoutException("Cannot connect to " + name() + " within the connectTimeout of "
                + Deadline.describe(settings.connectTimeout()) + ": "
                + (attempts.isEmpty() ? "the name lookup has not finished" : outcomes())));
    }

    private static UnknownHostException lookupFailure(String host, Throwable error) {
        var failure = new UnknownHostException(Causes.escape("Cannot look up " + host + ": " + describe(error)));
        failure.initCause(Causes.plain(error));
        return failure;
    }

    private IOException withErrors(IOException failure) {
        for (Attempt attempt : attempts) {
            if (attempt.error != null) {
                failure.addSuppressed(attempt.error);
            }
        }
        return failure;
    }

    private String name() {
        return Causes.escape(
                target instanceof InetSocketAddress inet
                        ? inet.getHostString() + ":" + inet.getPort()
                        : target.toString());
    }

    private String outcomes() {
        List<String> lines = new ArrayList<>();
        for (Attempt attempt : attempts) {
            lines.add(describe(attempt.address) + " (" + (attempt.error == null ? "no answer" : describe(attempt.error))
                    + ")");
        }
        untried.forEach(address -> lines.add(describe(address) + " (not tried)"));
        return Causes.escape(String.join(", ", lines));
    }

    private static String describe(SocketAddress address) {
        return address instanceof InetSocketAddress inet ? inet.getAddress().getHostAddress() : address.toString();
    }

    private static String describe(Throwable error) {
        return error.getMessage() != null ? error.getMessage() : error.toString();
    }
}
