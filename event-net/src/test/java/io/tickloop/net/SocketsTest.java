package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.tickloop.EventBase;
import io.tickloop.it.support.ChildJvm;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The files of Unix sockets, connects that the kernel turns away or turns round, and keep-alive. */
class SocketsTest extends NetTest {
    private UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(folder.resolve("server"));
    }

    private void assertServed(EventBase base) {
        Probe client = probe();
        Connection.connect(base, address(), client(), client).write(bytes("hi"));
        runFor(base, seconds(1));
        assertEquals("hi", client.text());
    }

    @Test
    void aSocketFileThatNobodyListensOnIsReplaced() throws Exception {
        EventBase base = virtual();
        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address()).close();

        Listener.open(base, address(), server(), this::echo);

        assertServed(base);
    }

    @Test
    void aLiveSocketIsLeftAloneEvenIfItsBacklogIsFull() throws Exception {
        EventBase base = virtual();
        Listener.open(base, address(), server().backlog(1), this::echo);

        for (int i = 0; i < 4; i++) {
            assertThrows(BindException.class, () -> Listener.open(base, address(), server(), this::deaf));
        }

        assertServed(base);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void anyOtherFileIsLeftAlone() throws Exception {
        EventBase base = virtual();
        Path stale = folder.resolve("stale");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(stale))
                .close();
        Path fifo = folder.resolve("fifo");
        assertEquals(0, new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor());

        for (Path other : List.of(
                Files.writeString(folder.resolve("text"), "precious"),
                Files.createDirectory(folder.resolve("folder")),
                Files.createSymbolicLink(folder.resolve("link"), stale),
                fifo)) {
            assertThrows(
                    BindException.class,
                    () -> Listener.open(base, UnixDomainSocketAddress.of(other), server(), this::echo));
            assertTrue(Files.exists(other, LinkOption.NOFOLLOW_LINKS));
        }
    }

    @Test
    void aListenerDoesNotDeleteItsSuccessorsFile() throws Exception {
        EventBase base = virtual();
        Listener old = Listener.open(base, address(), server(), this::deaf);
        Files.delete(address().getPath());
        Listener.open(base, address(), server(), this::echo);

        old.close();

        assertServed(base);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "other systems call a full backlog a refusal")
    void connectsToAFullBacklogAreRepeated() throws Exception {
        EventBase base = virtual();
        Listener.open(base, address(), server().backlog(5), this::echo);
        List<Probe> clients = Stream.generate(this::probe).limit(20).toList();
        clients.forEach(
                client -> Connection.connect(base, address(), client(), client).write(bytes("hi")));

        runFor(base, seconds(1));

        clients.forEach(client -> assertEquals("hi", client.text()));
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "other systems call a full backlog a refusal")
    void theRepeatsEndWithTheConnectTimeout() throws Exception {
        EventBase base = virtual();
        closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(address(), 1);
        closeLater(SocketChannel.open(address()));
        closeLater(SocketChannel.open(address()));
        Probe client = probe();
        Connection.connect(base, address(), client(), client);

        base.run();

        assertCause(client, SocketTimeoutException.class, "connectTimeout");
        assertClosedAt(seconds(30), client);
    }

    @Test
    void aPathThatIsTooLongFailsAtOnce() throws Exception {
        EventBase base = virtual();
        Listener.open(base, address(), server(), this::echo);
        Path longWay = Files.createSymbolicLink(folder.resolve("x".repeat(120)), folder)
                .resolve("server");
        Probe client = probe();

        Connection.connect(base, UnixDomainSocketAddress.of(longWay), client(), client);
        runFor(base, seconds(60));

        assertCause(client, ConnectException.class, "too long");
        assertClosedAt(Duration.ZERO, client);
    }

    /** The JDK cannot make such a socket, but Linux's Perl can. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void soDoesADatagramSocket() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/perl")));
        String script = "use Socket; socket(S, AF_UNIX, SOCK_DGRAM, 0) && bind(S, sockaddr_un($ARGV[0])) or die $!;"
                + " $| = 1; print qq(bound\\n); <STDIN>";
        var owner = closeLater(new ChildJvm(
                List.of("/usr/bin/perl", "-e", script, address().getPath().toString())));
        String line = owner.readLine();
        while (line != null && !line.equals("bound")) {
            line = owner.readLine();
        }
        assertEquals("bound", line);
        EventBase base = virtual();
        Probe client = probe();

        Connection.connect(base, address(), client(), client);
        base.run();

        assertCause(client, ConnectException.class);
        assertClosedAt(Duration.ZERO, client);
    }

    /** Linux gives even ports to sockets that connect, so one try in some 14,000 gets the port that it connects to. */
    @Test
    @Tag("long")
    @EnabledOnOs(OS.LINUX)
    void aSocketThatConnectsToItselfCountsAsRefused() throws Exception {
        assumePlain("connecting comes before TLS");
        EventBase base = started();
        SocketAddress stopped;
        try (ServerSocketChannel door = ServerSocketChannel.open().bind(ANY_PORT);
                SocketChannel client = SocketChannel.open(door.getLocalAddress())) {
            stopped = client.getLocalAddress();
            client.setOption(StandardSocketOptions.SO_LINGER, 0);
        }
        var outcome = new CompletableFuture<String>();
        Connection.connect(base, stopped, client(), new ConnectionHandler() {
            @Override
            public void onOpen(Connection connection) {
                outcome.complete("opened");
            }

            @Override
            public void onData(Connection connection) {}

            @Override
            public void onClose(Connection connection, Throwable cause) {
                if (cause instanceof ConnectException && !cause.getMessage().contains("itself") && !base.isClosed()) {
                    Connection.connect(base, stopped, client(), this);
                } else {
                    outcome.complete(String.valueOf(cause));
                }
            }
        });

        assertTrue(outcome.get().matches(".*ConnectException.*refused.*itself.*"), outcome.get());
    }

    @Test
    void keepAliveIsOnUnlessItIsTurnedOff() throws Exception {
        EventBase base = started();
        Listener listener = Listener.open(base, ANY_PORT, server(), this::echo);
        for (boolean wanted : List.of(true, false)) {
            SocketChannel channel = SocketChannel.open(listener.address());
            Probe probe = probe();
            Connection.wrap(
                    base,
                    channel,
                    wanted ? client() : client().socketOption(StandardSocketOptions.SO_KEEPALIVE, false),
                    probe);
            probe.opened.get();

            assertEquals(wanted, channel.getOption(StandardSocketOptions.SO_KEEPALIVE));
            assumingThat(
                    channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE),
                    () -> assertEquals(
                            120,
                            channel.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)
                                    + channel.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT)
                                            * channel.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL)));
        }
    }

    /**
     * The kernel lists each socket with its running timer, of which 02 is keep-alive, and the hundredths of a second
     * left.
     */
    @Test
    @EnabledOnOs(OS.LINUX)
    void bothEndsOfAConnectionProbeWithinAMinute() throws Exception {
        assumePlain("a handshake's last bytes may have another timer running");
        EventBase base = started();
        Probe accepted = probe();
        Probe outgoing = probe();
        Connection.connect(base, listen(base, server(), accepted).address(), client(), outgoing);

        for (Connection end : List.of(accepted.opened.get(), outgoing.opened.get())) {
            String timer = kernelsRowOf(end).split(" +", -1)[5];
            assertTrue(timer.startsWith("02:") && Integer.parseInt(timer.substring(3), 16) <= 6000, timer);
        }
    }
}
