package io.tickloop.net.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Checks a {@link Server} across a network with delay and loss, in real time. {@code .ci/drive-network} makes that
 * network, and runs this in the clients' namespace. Its arguments are the server's address, a second address of its own
 * that it may remove, and the device which has that.
 */
final class Clients {
    private static final int SLOW_READERS = 4;
    private static final int SMALL_REPLIES = 21;

    private final String server;

    private Clients(String server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws Exception {
        var clients = new Clients(arguments[0]);
        List<Callable<String>> checks = new ArrayList<>();
        checks.addAll(Collections.nCopies(SLOW_READERS, clients::readSlowlyAndSilently));
        checks.addAll(Collections.nCopies(SLOW_READERS, clients::readSlowlyAfterTheClose));
        checks.add(() -> clients.vanish(arguments[1], arguments[2]));
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<String>> results = checks.stream().map(threads::submit).toList();
            Future<Duration> ours = threads.submit(() -> clients.timeSmallReplies(Server.PORT));
            Future<Duration> blocking = threads.submit(() -> clients.timeSmallReplies(Server.BLOCKING_PORT));
            for (Future<String> result : results) {
                System.out.println("ok: " + result.get());
            }
            System.out.println("ok: " + compare(ours.get(), blocking.get()));
        } finally {
            threads.shutdown();
        }
    }

    private Socket connect(Socket socket, int port) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(40_000);
        socket.connect(new InetSocketAddress(server, port), 20_000);
        return socket;
    }

    private static void send(Socket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
    }

    private static String check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("It is not true that " + claim);
        }
        return claim;
    }

    /** Reads at 50 kB/s, which takes three times the server's read timeout. */
    private Socket download(String request, boolean chatty) throws IOException {
        var socket = new Socket();
        socket.setReceiveBufferSize(16 << 10);
        send(connect(socket, Server.PORT), request);
        for (int got = 0; got < Server.LARGE; got += 5_000) {
            check(socket.getInputStream().readNBytes(5_000).length == 5_000, "the reply goes on after " + got);
            if (chatty && got % 50_000 == 0) {
                send(socket, "ping");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
        return socket;
    }

    private String readSlowlyAndSilently() throws IOException {
        download("large", false).close();
        return "a slow and silent reader outlasts the read timeout";
    }

    private String readSlowlyAfterTheClose() throws IOException {
        try (Socket socket = download("large and close", true)) {
            return check(
                    socket.getInputStream().read() < 0, "a slow reader that goes on sending gets all, and the end");
        }
    }

    private String vanish(String address, String device) throws Exception {
        try (var doomed = new Socket();
                Socket witness = connect(new Socket(), Server.PORT)) {
            doomed.bind(new InetSocketAddress(address, 0));
            send(connect(doomed, Server.PORT), "I will vanish");
            check(doomed.getInputStream().read() == 0, "the server answers");
            // Until our acknowledgement has surely come through, so that the server's clock starts with its three
            // bytes.
            for (int i = 0; i < 10; i++) {
                send(witness, "ping");
                check(witness.getInputStream().read() == 0, "the server answers");
            }
            Process removal = new ProcessBuilder("ip", "address", "delete", address + "/32", "dev", device)
                    .inheritIO()
                    .start();
            check(removal.waitFor() == 0, "the address can be removed");

            long start = System.nanoTime();
            send(witness, "write to the one that has vanished");
            String cause = new String(witness.getInputStream().readAllBytes(), UTF_8);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            return check(
                    cause.contains("writeTimeout") && took.compareTo(Server.WRITE_TIMEOUT.multipliedBy(2)) < 0,
                    "a peer that vanishes fails within twice the write timeout (%d ms, %s)"
                            .formatted(took.toMillis(), cause));
        }
    }

    /** Returns the shortest time from a request to the end of its reply. */
    private Duration timeSmallReplies(int port) throws IOException {
        var times = new Duration[SMALL_REPLIES];
        for (int i = 0; i < times.length; i++) {
            try (Socket socket = connect(new Socket(), port)) {
                send(socket, "ping");
                check(socket.getInputStream().read() == 0, "the server answers");
                long start = System.nanoTime();
                send(socket, "small");
                check(socket.getInputStream().readAllBytes().length == Server.SMALL, "a small reply is whole");
                times[i] = Duration.ofNanos(System.nanoTime() - start);
            }
        }
        return Collections.min(List.of(times));
    }

    /** The best of each has lost no packet, and is one round trip. An end that waited for delivery would take two. */
    private static String compare(Duration ours, Duration blocking) {
        return check(
                ours.toNanos() < 1.5 * blocking.toNanos(),
                "a small reply ends as soon as from a blocking socket (%d ms against %d ms)"
                        .formatted(ours.toMillis(), blocking.toMillis()));
    }
}
