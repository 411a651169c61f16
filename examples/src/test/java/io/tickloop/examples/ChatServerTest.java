package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.net.Listener;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Timeout(60)
class ChatServerTest {
    private final List<Throwable> errors = new ArrayList<>();
    private final List<Client> clients = new ArrayList<>();
    private final EventBase base = VirtualTime.builder(new ManualClock())
            .errorHandler((event, error) -> errors.add(error))
            .build();
    private final ChatServer server = new ChatServer(base);
    private final Listener listener;
    private final Client first;
    private final Client second;

    ChatServerTest() throws IOException {
        listener = server.open(Loopback.ANY_PORT);
        first = connect();
        second = connect();
        first.news();
        second.news();
    }

    @AfterEach
    void closeEverything() throws IOException {
        listener.close();
        server.close();
        base.close();
        for (Client client : clients) {
            client.channel.close();
        }
        assertEquals(List.of(), errors);
    }

    @Test
    void wholeLinesGoToAllOthers() throws IOException {
        Client third = connect();
        first.say("hel");
        first.say("lo\r\nagain\n");
        assertEquals(List.of("* guest-3 joined"), first.news());
        assertEquals(List.of("* guest-3 joined", "guest-1: hello", "guest-1: again"), second.news());
        assertEquals(List.of("* welcome, guest-3", "guest-1: hello", "guest-1: again"), third.news());
    }

    @Test
    void textStaysText() throws IOException {
        first.say("a\rguest-2: b\u001B[2J\u009B\u2028\u202E\b é\u200D\n* heartbeat\n");
        first.say("c\u009B\n".getBytes(ISO_8859_1));
        assertEquals(
                List.of("guest-1: a?guest-2: b?[2J???? é\u200D", "guest-1: * heartbeat", "guest-1: c?"),
                second.news().stream().map(line -> line.replace('\uFFFD', '?')).toList());
    }

    @Test
    void heartbeatsKeepComing() {
        pass(ChatServer.HEARTBEAT.multipliedBy(3));
        assertEquals(Collections.nCopies(3, "* heartbeat"), first.news());
    }

    @Test
    void onlyTheSilentAreDropped() throws IOException {
        pass(ChatServer.SILENCE.minusSeconds(1));
        first.say("still here\n");
        assertTrue(second.channel.isOpen());
        pass(Duration.ofSeconds(2));
        assertTrue(second.news().contains("* goodbye: silent for too long"));
        assertFalse(second.channel.isOpen());
        assertTrue(first.news().contains("* guest-2 left: silent for too long"));
        assertTrue(first.channel.isOpen());
    }

    @Test
    void aLineOneByteTooLongDropsItsSender() throws IOException {
        String longest = "x".repeat(ChatGuest.LONGEST_LINE_BYTES);
        first.say(longest + "\n" + longest + "x\nunheard\n");
        assertEquals(List.of("guest-1: " + longest, "* guest-1 left: line too long"), second.news());
        assertEquals(List.of("* goodbye: line too long"), first.news());
        assertFalse(first.channel.isOpen());
    }

    @Test
    void aSlowReaderIsDroppedAndTheOthersMissNothing() throws IOException {
        connect().reader.cancel();
        first.news();
        second.news();
        String text = "x".repeat(1000);
        List<String> news = List.of();
        for (int sent = 0; sent < 50_000 && news.isEmpty(); sent++) {
            first.say(text + "\n");
            assertEquals("guest-1: " + text, second.news().get(0));
            news = first.news();
        }
        assertEquals(List.of("* guest-3 left: reading too slowly"), news);
    }

    @Test
    void aBurstOfShortLinesDropsNobody() throws IOException {
        first.say("\n".repeat(30_000));
        pass(Duration.ofSeconds(1));
        assertEquals(Collections.nCopies(30_000, "guest-1: "), second.news());
        assertEquals(List.of(), first.news());
    }

    @Test
    void aResetIsAnnounced() throws IOException {
        second.reader.cancel();
        second.channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
        settle();
        assertEquals(List.of("* guest-2 left: connection lost"), first.news());
    }

    @Test
    void aDepartureIsAnnounced() throws IOException {
        second.channel.shutdownOutput();
        settle();
        assertEquals(List.of("* guest-2 left: hung up"), first.news());
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void sigtermStopsItCleanly() throws Exception {
        Process child = Loopback.startExample("chat-server");
        try (BufferedReader output = child.inputReader(UTF_8);
                Socket socket = Loopback.connect(Loopback.hinted(output.readLine()));
                var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
            assertEquals("* welcome, guest-1", lines.readLine());
            assertTrue(child.toHandle().destroy());
            assertEquals("* goodbye: the server is stopping", lines.readLine());
            assertNull(lines.readLine());
            assertTrue(child.waitFor(30, TimeUnit.SECONDS));
            assertEquals(0, child.exitValue());
        } finally {
            child.destroyForcibly();
        }
    }

    private Client connect() throws IOException {
        var client = new Client(SocketChannel.open(listener.address()));
        clients.add(client);
        settle();
        return client;
    }

    private void pass(Duration time) {
        base.exitAfter(time);
        base.run();
        settle();
    }

    /** Virtual time moves only once no channel is ready, so after any of it, all that was sent has been served. */
    private void settle() {
        base.exitAfter(Duration.ofMillis(1));
        base.run();
    }

    /** The other end of a connection, on the same base. */
    private final class Client {
        private final ByteArrayOutputStream heard = new ByteArrayOutputStream();
        private final ByteBuffer buffer = ByteBuffer.allocate(4096);
        private final SocketChannel channel;
        private final IoEvent reader;

        Client(SocketChannel channel) throws IOException {
            this.channel = channel;
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            reader = base.newIo(channel, Interest.READ, (event, ready) -> read());
            reader.persistent().add();
        }

        private void read() throws IOException {
            if (channel.read(buffer.clear()) < 0) {
                channel.close();
            }
            heard.write(buffer.array(), 0, buffer.position());
        }

        void say(String text) throws IOException {
            say(text.getBytes(UTF_8));
        }

        void say(byte[] bytes) throws IOException {
            assertEquals(bytes.length, channel.write(ByteBuffer.wrap(bytes)));
            settle();
        }

        /** The lines that came since the last call. */
        List<String> news() {
            List<String> lines = heard.toString(UTF_8).lines().toList();
            heard.reset();
            return lines;
        }
    }
}
