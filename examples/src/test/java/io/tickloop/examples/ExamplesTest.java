package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.net.Listener;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(output, true, UTF_8);

    @Test
    void aSmallDemoAddsUp() throws Exception {
        var size = new Demo.Size(50, 40_000, Duration.ofMillis(500), Duration.ofMillis(200));
        assertTrue(new Demo(size, out).run(EventBase.builder()), () -> output.toString(UTF_8));
    }

    @Test
    void theAuditNoticesEarlyLostAndDoubledRuns() {
        var ledger = new TimerAudit.Ledger(3);
        IntStream.range(0, 3).forEach(id -> ledger.added(id, 100, false));
        ledger.ran(0, 99);
        ledger.ran(2, 100);
        ledger.ran(2, 101);
        var audit = new TimerAudit();
        audit.check(ledger);
        audit.print(out);
        assertFalse(audit.addsUp());
        assertTrue(output.toString(UTF_8).contains("1 early, 1 lost, 1 doubled"));
        assertFalse(new EchoClients.Outcome(10, 1, 1, 1, 1, 100, 0).addsUp());
    }

    @Test
    void theRepeatingTimersKeepTheirSchedules() {
        List<String> lines = new ArrayList<>();
        try (EventBase base = VirtualTime.builder(new ManualClock()).build()) {
            TwoRepeatingTimers.run(base, lines::add);
        }
        assertEquals(
                "5 s: two, 10 s: one, 15 s: two, 15 s: one, 20 s: one, 25 s: two, 25 s: one, 30 s: one",
                String.join(", ", lines.subList(1, lines.size())));
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"Single Timer, One second has passed", "read_timeout, timed out", "CommonTimeouts, 75000 of 100000"})
    void examplesRunByName(String name, String expected) throws Exception {
        PrintStream standard = System.out;
        System.setOut(out);
        try {
            Main.run(new String[] {name});
        } finally {
            System.setOut(standard);
        }
        assertTrue(output.toString(UTF_8).contains(expected), () -> output.toString(UTF_8));
    }

    @Test
    void badArgumentsAreNamed() {
        var name = assertThrows(IllegalArgumentException.class, () -> Main.run(new String[] {"nope"}));
        assertTrue(name.getMessage().contains("echo-server"));
        var port = assertThrows(IllegalArgumentException.class, () -> Main.run(new String[] {"echo-server", "70000"}));
        assertTrue(port.getMessage().contains("70000"));
    }

    @Test
    void aGroupEchoesMoreThanFitsTheSocketsBuffers() throws Exception {
        byte[] sent = new byte[16 << 20];
        new Random(1).nextBytes(sent);
        try (EventBaseGroup workers = EventBase.builder().buildGroup(2);
                Listener listener = GroupEchoServer.open(workers, Loopback.ANY_PORT);
                SocketChannel client = SocketChannel.open(listener.address())) {
            var writing = new FutureTask<>(() -> {
                client.socket().getOutputStream().write(sent); // A signal can cut a write of the channel short.
                return client.shutdownOutput();
            });
            new Thread(writing).start();
            assertTrue(Arrays.equals(sent, client.socket().getInputStream().readAllBytes()));
            writing.get();
        }
    }
}
