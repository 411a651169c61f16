package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.tickloop.EventBase;
import io.tickloop.net.kernel.SocketTable;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.TableReader;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What tests of connections share. Each runs plain and over TLS, as {@link Variants} says, and gets its options and its
 * JDK sockets from here. Afterwards, every probe must have had its callbacks in order. {@link OnJava17Test} runs them
 * on Java 17 too.
 *
 * <p>Tests on virtual time use Unix sockets, which deliver at once, whereas TCP has timers of its own in real time.
 */
@ParameterizedClass(name = "{1} on {0}")
@MethodSource("io.tickloop.net.Variants#of")
abstract class NetTest {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(literal("127.0.0.1"), 0);
    static final int MIB = 1 << 20;

    final ManualClock clock = new ManualClock();
    final BlockingQueue<Throwable> errors = new LinkedBlockingQueue<>();
    private final List<Probe> probes = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();
    private final Map<Socket, Socket> underTls = new ConcurrentHashMap<>();
    private int sockets;
    private boolean onVirtualTime;

    @Parameter(0)
    String backend;

    @Parameter(1)
    String protocol;

    @TempDir
    Path folder;

    final boolean isPlain() {
        return protocol.equals(Variants.PLAIN);
    }

    final void assumePlain(String why) {
        assumeTrue(isPlain(), why);
    }

    final boolean hasHalfClose() {
        return !protocol.equals(Variants.TLS_12);
    }

    final void assumeHalfClose() {
        assumeTrue(hasHalfClose(), "TLS 1.2 has no half-close");
    }

    /** Shrinks a large transfer over TLS, whose ciphers are slow until the JIT has compiled them. */
    final int bulk(int bytes) {
        return isPlain() ? bytes : bytes / 4;
    }

    final void setProtocol(SSLParameters parameters) {
        parameters.setProtocols(new String[] {protocol});
    }

    final ConnectionOptions server() {
        ConnectionOptions options = ConnectionOptions.defaults();
        options = onVirtualTime ? options.executor(Runnable::run) : options;
        return isPlain() ? options : options.tls(Pki.SERVER_CONTEXT).tlsParameters(this::setProtocol);
    }

    final ConnectionOptions client() {
        ConnectionOptions options = ConnectionOptions.defaults().executor(Runnable::run);
        return isPlain() ? options : options.tls(Pki.CLIENT_CONTEXT).tlsPeerName("localhost");
    }

    /** A server whose kernel takes 200 kB at once, under the usual {@code wmem_max}. */
    final ConnectionOptions roomy() {
        return server().socketOption(StandardSocketOptions.SO_SNDBUF, 2 * MIB);
    }

    /** Replaces the kernel's table of sockets for the connections of a base. */
    static void replaceTable(EventBase base, SocketTable table) {
        ConnectionLoop.of(base).tableReader = TableReader.of(base, table);
    }

    static SocketTable showing(Supplier<SendQueue> queue) {
        return sockets -> sockets.stream().collect(Collectors.toMap(ends -> ends, ends -> queue.get()));
    }

    void passUntilClosed(EventBase base, Probe probe, Duration step) throws Exception {
        while (!probe.closed.isDone()) {
            pass(base, step);
        }
    }

    static void assertClosedBetween(Duration earliest, Duration latest, Probe probe) {
        Duration at = Duration.ofNanos(probe.closedAt);
        assertTrue(at.compareTo(earliest) >= 0 && at.compareTo(latest) <= 0, at::toString);
    }

    /** The line that Linux has for a connection's socket, from its number on. */
    static String kernelsRowOf(Connection connection) throws IOException {
        String ports = " *\\d+: \\w+:%04X \\w+:%04X .*"
                .formatted(
                        ((InetSocketAddress) connection.localAddress()).getPort(),
                        ((InetSocketAddress) connection.remoteAddress()).getPort());
        // A reading can miss a socket while others come and go.
        while (true) {
            for (Path file : List.of(Path.of("/proc/net/tcp6"), Path.of("/proc/net/tcp"))) {
                for (String row : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                    if (row.matches(ports)) {
                        return row.strip();
                    }
                }
            }
        }
    }

    final Socket dialWithSmallWindow(Listener listener) throws IOException {
        var socket = closeLater(new Socket());
        socket.setReceiveBufferSize(16 << 10);
        socket.connect(listener.address());
        return isPlain() ? socket : secure(socket);
    }

    /** Connects a socket of the JDK, and finishes any handshake. */
    final Socket dial(Listener listener) throws IOException {
        Socket socket = dialPlain(listener);
        return isPlain() ? socket : secure(socket);
    }

    final Socket dialPlain(Listener listener) throws IOException {
        var socket = closeLater(new Socket());
        socket.connect(listener.address());
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        return socket;
    }

    final SSLSocket secure(Socket plain) throws IOException {
        var socket = (SSLSocket)
                Pki.CLIENT_CONTEXT.getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true);
        underTls.put(socket, plain);
        socket.startHandshake();
        assertEquals(protocol, socket.getSession().getProtocol());
        return socket;
    }

    final SSLSocket secureAsServer(Socket plain) throws IOException {
        var socket = (SSLSocket) Pki.SERVER_CONTEXT.getSocketFactory().createSocket(plain, null, true);
        socket.setEnabledProtocols(new String[] {protocol});
        underTls.put(socket, plain);
        socket.startHandshake();
        return socket;
    }

    /** The TCP socket of one that was dialled. */
    final Socket tcp(Socket socket) {
        return underTls.getOrDefault(socket, socket);
    }

    @AfterEach
    final void closeAllAndCheck() throws Exception {
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
        if (!errors.isEmpty()) {
            throw new AssertionError("unexpected failures in the loop", errors.peek());
        }
        for (Probe probe : probes) {
            assertEquals(List.of(), probe.violations);
            assertTrue(probe.calls.isEmpty() || probe.closed.isDone(), "onClose was missed");
        }
    }

    final <C extends AutoCloseable> C closeLater(C resource) {
        toClose.push(resource);
        return resource;
    }

    final EventBase.Builder builder() {
        return EventBase.builder().backend(backend).errorHandler((event, error) -> errors.add(error));
    }

    final EventBase started() {
        return closeLater(builder().build()).start();
    }

    final EventBase virtual() {
        onVirtualTime = true;
        return closeLater(VirtualTime.builder(clock)
                .backend(backend)
                .errorHandler((event, error) -> errors.add(error))
                .build());
    }

    /** Starts a loop whose time moves only by {@link #pass}, for tests over TCP. */
    final EventBase startedOnManualTime() {
        return closeLater(builder().clock(clock).build()).start();
    }

    /** Lets time pass, and returns when the timers that it made due have run. */
    final void pass(EventBase base, Duration time) throws Exception {
        Future<?> passed = onLoop(base, () -> {
            Future<?> timer = base.delay(time);
            clock.advance(time);
            return timer;
        });
        passed.get();
        // A timer of a connection may ask the kernel, in one task, and have the connection served by another.
        onLoop(base, () -> true);
        onLoop(base, () -> true);
    }

    /** Waits for what no callback announces, by asking the loop again and again. The test's time-out bounds it. */
    static void awaitOnLoop(EventBase base, Callable<Boolean> condition) throws Exception {
        boolean met = false;
        while (!met) {
            met = onLoop(base, condition);
        }
    }

    /** Makes a budget of 2 MiB tight for good, with output that waits behind a reply that never comes. */
    final void makeTight(EventBase base, BufferBudget budget) throws Exception {
        Probe hoarder = probe().whenOpen(opened -> {
            opened.writeLater(new CompletableFuture<>());
            opened.write(new byte[1_200_000]);
        });
        dial(listen(base, server().bufferBudget(budget).writeTimeout(ConnectionOptions.NO_TIMEOUT), hoarder));
        awaitOnLoop(base, budget.budget::isTight);
    }

    /** Writes noise for as long as the connection is writable, in {@code onOpen} and {@code onWritable}. */
    static Probe.Action streaming(byte[] bytes) {
        ByteBuffer left = ByteBuffer.wrap(bytes);
        return connection -> {
            while (connection.isWritable() && left.hasRemaining()) {
                int count = Math.min(left.remaining(), 10_000);
                connection.write(bytes, left.position(), count);
                left.position(left.position() + count);
            }
        };
    }

    final Probe probe() {
        var probe = new Probe();
        probes.add(probe);
        return probe;
    }

    final Probe echo() {
        return probe().whenData(connection -> connection.write(connection.input()));
    }

    /** Opens and then reads nothing. */
    final Probe deaf() {
        return probe().whenOpen(Connection::pauseReading);
    }

    final Listener listen(EventBase base, ConnectionOptions options, ConnectionHandler handler) throws IOException {
        return Listener.open(base, ANY_PORT, options, () -> handler);
    }

    final SocketAddress unixAddress() {
        return UnixDomainSocketAddress.of(folder.resolve("s" + sockets++));
    }

    /** Connects two handlers over a Unix socket, and returns the outgoing end. */
    final Connection pair(
            EventBase base,
            ConnectionOptions serverOptions,
            ConnectionHandler accepted,
            ConnectionOptions clientOptions,
            ConnectionHandler outgoing)
            throws IOException {
        return Connection.connect(base, listenOnce(base, serverOptions, accepted), clientOptions, outgoing);
    }

    /** Listens on a Unix socket for one client. */
    final SocketAddress listenOnce(EventBase base, ConnectionOptions options, ConnectionHandler handler)
            throws IOException {
        var listener = new Listener[1];
        listener[0] = Listener.open(base, unixAddress(), options, () -> {
            listener[0].close();
            return handler;
        });
        return listener[0].address();
    }

    final Connection pair(EventBase base, ConnectionHandler accepted, ConnectionHandler outgoing) throws IOException {
        return pair(base, server(), accepted, client(), outgoing);
    }

    static void runFor(EventBase base, Duration time) {
        base.exitAfter(time);
        base.run();
    }

    static Duration seconds(long count) {
        return Duration.ofSeconds(count);
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    static void assertEchoes(Socket socket) throws IOException {
        socket.getOutputStream().write(42);
        assertEquals(42, socket.getInputStream().read());
    }

    static void assertReset(Socket socket) {
        assertThrows(SocketException.class, () -> socket.getInputStream().readAllBytes());
    }

    final void reset(Socket socket) throws IOException {
        tcp(socket).setSoLinger(true, 0);
        tcp(socket).close();
    }

    /** Parses an IP address. */
    @SuppressWarnings("AddressSelection")
    static InetAddress literal(String address) {
        try {
            return InetAddress.getByName(address);
        } catch (UnknownHostException invalid) {
            throw new UncheckedIOException(invalid);
        }
    }

    static long openDescriptors() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }

    static void assertCause(Probe probe, Class<? extends Throwable> type, String... parts) throws Exception {
        Throwable cause = assertInstanceOf(type, probe.closed.get());
        for (String part : parts) {
            assertTrue(cause.getMessage().contains(part), cause::toString);
        }
    }

    static void assertClosedAt(Duration time, Probe probe) {
        assertTrue(probe.closed.isDone(), "still open");
        assertEquals(time, Duration.ofNanos(probe.closedAt));
    }

    static <T> FutureTask<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    static <T> T onLoop(EventBase base, Callable<T> work) throws Exception {
        var task = new FutureTask<>(work);
        base.executeUnlimited(task);
        return task.get();
    }
}
