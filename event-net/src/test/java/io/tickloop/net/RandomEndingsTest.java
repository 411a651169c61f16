package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Draws how and when a connection and its peer end, and holds the result to the three rules of the manual. The peer is
 * a blocking socket of the JDK on TCP, perhaps behind a proxy, and what it really got is the evidence.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shows what the kernel still holds")
class RandomEndingsTest extends NetTest {
    private static final int FIRST_SEED = Integer.getInteger("net.firstSeed", 0);

    /** Longer than any stall of the machine that a slow peer's reading may have to outlast. */
    private static final Duration PATIENT = Duration.ofSeconds(20);

    private enum Ours {
        CLOSE,
        HALF_CLOSE,
        /** It writes by {@code isWritable()}, and leaves the end to the default {@code onEnd}. */
        DEFAULT,
        ABORT,
        TIMEOUT
    }

    private enum Theirs {
        /** It reads to our end, and then closes. */
        CLOSE,
        HALF_CLOSE,
        /** It ends TCP's stream, but not TLS's. */
        NO_CLOSE_NOTIFY,
        RESET
    }

    private record Draw(
            int seed,
            Ours ours,
            Theirs theirs,
            int written,
            int request,
            int readBeforeEnd,
            boolean slow,
            boolean keepsSending,
            boolean proxied,
            boolean accepted,
            Duration readTimeout,
            boolean kernelTells) {}

    @Test
    void aFewDraws() throws Exception {
        play(FIRST_SEED, Integer.getInteger("net.endings", 24));
    }

    @Test
    @Tag("long")
    void manyDraws() throws Exception {
        play(1000, 300);
    }

    private void play(int firstSeed, int count) throws Exception {
        List<EventBase> bases = List.of(started(), started(), started(), started());
        bases.subList(2, 4).forEach(base -> replaceTable(base, sockets -> Map.of()));
        // Most of a draw is waiting for acknowledgements, so several run at once.
        for (int from = firstSeed; from < firstSeed + count; from += 8) {
            List<FutureTask<Boolean>> runs = IntStream.range(from, Math.min(from + 8, firstSeed + count))
                    .mapToObj(seed -> inBackground(
                            new Run(bases, seed + 100_000 * protocol.length() + 1_000_000 * backend.length())::play))
                    .toList();
            for (FutureTask<Boolean> run : runs) {
                assertTrue(run.get());
            }
        }
    }

    private Draw draw(int seed, SplittableRandom random) {
        Ours ours = Ours.values()[random.nextInt(Ours.values().length)];
        Theirs theirs = Theirs.values()[random.nextInt(Theirs.values().length)];
        if ((theirs == Theirs.NO_CLOSE_NOTIFY && isPlain()) || (theirs == Theirs.CLOSE && ours == Ours.DEFAULT)) {
            theirs = Theirs.HALF_CLOSE;
        }
        int written = random.nextInt(1 << (6 + random.nextInt(15)));
        // Before a reset, no more than our kernel is sure to have taken. Only then is all of it "received".
        int request = random.nextInt(1 << (1 + random.nextInt(theirs == Theirs.RESET ? 12 : 18)));
        return new Draw(
                seed,
                ours,
                theirs,
                written,
                request,
                random.nextBoolean() ? 0 : random.nextInt(written + 1),
                random.nextBoolean(),
                theirs == Theirs.CLOSE && random.nextBoolean(),
                random.nextInt(3) == 0,
                random.nextBoolean(),
                List.of(ConnectionOptions.NO_TIMEOUT, PATIENT, Duration.ofMillis(1 + random.nextInt(30)))
                        .get(random.nextInt(3)),
                random.nextInt(3) > 0);
    }

    private final class Run {
        private final EventBase base;
        private final EventBase otherBase;
        private final SplittableRandom random;
        private final Draw draw;
        private final byte[] output;
        private final Probe subject = probe().withDefaultEnd();
        private final Probe front = probe();
        private final Probe back = probe();
        private final CompletableFuture<Void> peerIsReady = new CompletableFuture<>();
        private final Path file;

        /** How many bytes the subject's writes have accepted. */
        private volatile int queued;

        private boolean peerHasEnded;
        private volatile boolean peersWriteFailed;

        /**
         * Notes failed writes, which TLS hides when it closes. The read after one shows an end in place of the reset.
         */
        private final class PeerSocket extends Socket {
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new FilterOutputStream(super.getOutputStream()) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        try {
                            out.write(bytes, offset, length);
                        } catch (IOException reset) {
                            peersWriteFailed = true;
                            throw reset;
                        }
                    }
                };
            }
        }

        Run(List<EventBase> bases, int seed) {
            random = new SplittableRandom(seed);
            draw = draw(seed, random);
            int first = draw.kernelTells() ? 0 : 2;
            base = bases.get(first);
            otherBase = bases.get(first + random.nextInt(2));
            output = noise(draw.written());
            file = folder.resolve("output" + seed);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // A subject that never opens needs no timeout.
        boolean play() throws Exception {
            Files.write(file, output);
            subject.whenOpen(this::write).whenWritable(this::write);
            Socket peer = connect();
            peerIsReady.complete(null);
            if (draw.ours() != Ours.TIMEOUT) {
                subject.opened.thenAccept(connection -> connection.readTimeout(draw.readTimeout()));
            }
            Reading got = actAsPeer(peer);
            if (got.failure() == null && !peerHasEnded) {
                closeQuietly(peer);
            }
            tcp(peer).close();
            Throwable cause = subject.closed.get();
            boolean proxyInOrder = !draw.proxied() || (front.closed.get() == null && back.closed.get() == null);
            check(got, cause, proxyInOrder);
            return true;
        }

        // ---- The set-up. The close timeouts are far shorter than a slow peer takes.

        private ConnectionOptions hasty(ConnectionOptions options) {
            return options.closeTimeout(Duration.ofMillis(20));
        }

        private Socket connect() throws Exception {
            // The peer's own handshake must be the one that it takes part in, so the hop behind a proxy is plain.
            ConnectionOptions plain = ConnectionOptions.defaults();
            ConnectionHandler facingPeer = subject;
            if (draw.proxied()) {
                Listener origin = listen(base, hasty(plain), subject);
                facingPeer = front.whenOpen(connection -> {
                    Connection upstream = Connection.connect(otherBase, origin.address(), hasty(plain), back);
                    connection.pipeTo(upstream);
                    upstream.pipeTo(connection);
                });
            }
            if (draw.accepted()) {
                Socket socket = closeLater(new PeerSocket());
                socket.setReceiveBufferSize(16 << 10);
                socket.setTcpNoDelay(true);
                socket.connect(listen(base, hasty(server()), facingPeer).address());
                return isPlain() ? socket : secure(socket);
            }
            try (var door = new ServerSocket() {
                @Override
                public Socket accept() throws IOException {
                    var socket = new PeerSocket();
                    implAccept(socket);
                    return socket;
                }
            }) {
                door.setReceiveBufferSize(16 << 10);
                door.bind(ANY_PORT);
                Connection.connect(base, door.getLocalSocketAddress(), hasty(client()), facingPeer);
                Socket socket = closeLater(door.accept());
                socket.setTcpNoDelay(true);
                return isPlain() ? socket : secureAsServer(socket);
            }
        }

        // ---- The subject, on its loop.

        private void write(Connection connection) throws IOException {
            while (connection.isWritable() && queued < output.length) {
                int count = Math.min(output.length - queued, 1 + random.nextInt(1 << random.nextInt(20)));
                if (!writeSomehow(connection, queued, count)) {
                    return;
                }
                int total = queued + count;
                queued = total;
            }
            if (queued == output.length) {
                switch (draw.ours()) {
                    case CLOSE -> connection.close();
                    case HALF_CLOSE -> connection.shutdownOutput();
                    case ABORT -> oncePeerIsReady(connection::abort);
                    case TIMEOUT -> oncePeerIsReady(() -> connection.readTimeout(Duration.ofMillis(2)));
                    case DEFAULT -> {}
                }
            }
        }

        @SuppressWarnings("FutureReturnValueIgnored") // If it failed, the subject would never close.
        private void oncePeerIsReady(Runnable ending) {
            int micros = random.nextInt(3000);
            peerIsReady.thenRun(() -> base.schedule(micros, TimeUnit.MICROSECONDS, ending));
        }

        private boolean writeSomehow(Connection connection, int from, int count) throws IOException {
            return switch (random.nextInt(5)) {
                case 0 -> connection.writeShared(ByteBuffer.wrap(output, from, count));
                case 1 -> connection.writeFile(FileChannel.open(file), from, count);
                case 2 ->
                    connection.writeLater(otherBase
                            .delay(Duration.ofNanos(random.nextInt(1_000_000)))
                            .thenApply(done -> Arrays.copyOfRange(output, from, from + count)));
                default -> connection.write(output, from, count);
            };
        }

        // ---- The peer.

        private Reading actAsPeer(Socket peer) throws Exception {
            // On a thread of its own, since a subject that is held back takes it only as we read.
            FutureTask<Boolean> request = inBackground(() -> send(peer, noise(draw.request())));
            if (draw.readBeforeEnd() == 0 && draw.request() < 16_000) {
                endAsPeer(peer, request);
            }
            int[] pauses = {0};
            Reading got = peer.isClosed() || tcp(peer).isClosed()
                    ? new Reading(new byte[0], new IOException("closed"))
                    : Reading.toTheEnd(peer.getInputStream(), 8192, total -> {
                        if (total >= draw.readBeforeEnd() && (request.isDone() || total == output.length)) {
                            endAsPeer(peer, request);
                        }
                        if (draw.slow() && pauses[0] < 3 && total > (pauses[0] + 1L) * output.length / 5) {
                            pauses[0]++;
                            base.delay(Duration.ofMillis(25)).get();
                        }
                        if (draw.keepsSending() && request.isDone() && total < output.length - 40_000) {
                            send(peer, new byte[1]);
                        }
                    });
            request.get();
            return got;
        }

        private void endAsPeer(Socket peer, FutureTask<Boolean> request) throws Exception {
            if (peerHasEnded || draw.theirs() == Theirs.CLOSE) {
                return;
            }
            peerHasEnded = true;
            request.get();
            try {
                switch (draw.theirs()) {
                    case HALF_CLOSE -> peer.shutdownOutput();
                    case NO_CLOSE_NOTIFY -> tcp(peer).shutdownOutput();
                    default -> {
                        // A reset in mid-handshake is another matter.
                        (draw.proxied() ? front : subject).opened.get();
                        reset(peer);
                    }
                }
            } catch (IOException alreadyReset) {
                peersWriteFailed = true;
            }
        }

        private void closeQuietly(Socket peer) {
            try {
                peer.close();
            } catch (IOException reset) {
                peersWriteFailed = true;
            }
        }

        private boolean send(Socket peer, byte[] bytes) {
            try {
                peer.getOutputStream().write(bytes);
                return true;
            } catch (IOException reset) {
                peersWriteFailed = true;
                return false;
            }
        }

        // ---- The rules.

        private void check(Reading got, Throwable cause, boolean proxyInOrder) {
            byte[] received = subject.received.toByteArray();
            String run = "%s: the peer got %d of %d and %s; we got %d and %s after %s"
                    .formatted(draw, got.bytes().length, queued, got.failure(), received.length, cause, lastCalls());
            int ofRequest = Math.min(received.length, draw.request());
            assertArrayEquals(Arrays.copyOf(output, got.bytes().length), got.bytes(), run);
            assertArrayEquals(Arrays.copyOf(noise(draw.request()), ofRequest), Arrays.copyOf(received, ofRequest), run);

            boolean timedOut = cause instanceof SocketTimeoutException
                    && cause.getMessage().contains("readTimeout");
            assertFalse(
                    timedOut
                            && draw.ours() != Ours.TIMEOUT
                            && draw.readTimeout().compareTo(PATIENT) >= 0,
                    run);
            boolean atOnce = draw.ours() == Ours.ABORT || draw.ours() == Ours.TIMEOUT || timedOut;
            boolean peerStoppedReading = peerHasEnded
                    && (draw.theirs() == Theirs.RESET || (draw.theirs() == Theirs.HALF_CLOSE && !hasHalfClose()));
            boolean peerFailed = peerHasEnded && (draw.theirs() != Theirs.HALF_CLOSE || !hasHalfClose());

            // 1. What has been received is delivered, and onEnd means that nothing is missing.
            boolean weStoppedReading = draw.ours() == Ours.CLOSE || (draw.ours() == Ours.HALF_CLOSE && !hasHalfClose());
            // A reset that follows a failure can wait for delivery only where the kernel shows that.
            boolean resetWaits = draw.kernelTells() || !peerFailed;
            if (!atOnce && !weStoppedReading && !peersWriteFailed && (resetWaits || !draw.proxied())) {
                assertTrue(received.length >= draw.request(), run);
            }
            if (subject.ended.isDone() && !peersWriteFailed && hasHalfClose()) {
                assertTrue(received.length >= draw.request(), run);
            }

            // 2. Our own close destroys nothing.
            if (!atOnce && !peerFailed) {
                assertEquals(output.length, got.bytes().length, run);
            }
            if (!atOnce && !peerStoppedReading && !draw.proxied() && resetWaits) {
                assertEquals(queued, got.bytes().length, run);
            }

            // 3. A loss has a cause, and a stream that is cut does not end cleanly.
            if (cause == null && proxyInOrder && !peerStoppedReading) {
                assertEquals(queued, got.bytes().length, run);
            }
            if (got.failure() == null && !peersWriteFailed && !peerStoppedReading) {
                assertEquals(output.length, got.bytes().length, run);
            }
            // A peer that sends late in the wait of a close may not have had our bytes, unless the kernel shows that.
            boolean inDoubt = !draw.kernelTells() && String.valueOf(cause).contains("still sending");
            if (!atOnce && !peerFailed && !draw.proxied() && !inDoubt) {
                assertNull(cause, run);
            }
        }

        private List<String> lastCalls() {
            return List.copyOf(subject.calls.subList(Math.max(0, subject.calls.size() - 3), subject.calls.size()));
        }
    }
}
