package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.net.Listener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The cache byte by byte, and its timers. */
class CacheProtocolTest extends VirtualNetwork {
    private Listener server;
    private Client client;

    @BeforeEach
    void connect() throws IOException {
        server = CacheServer.open(base, socket("cache"));
        client = new Client(server);
    }

    @Test
    void keysExpireAtTheirDeadlines() {
        assertEquals("+OK\r\n+OK\r\n:10\r\n", client.ask("SET a 1 EX 10\nSET b 2 px 1600\nTTL a\n"));
        pass(Duration.ofMillis(1599));
        assertEquals("$1\r\n2\r\n:8\r\n", client.ask("GET b\nTTL a\n"));
        pass(Duration.ofMillis(1));
        assertEquals("$-1\r\n:-2\r\n:1\r\n", client.ask("GET b\nTTL b\nEXPIRE a 100\n"));
        pass(Duration.ofSeconds(99));
        assertEquals(":1\r\n", client.ask("TTL a\n"));
        pass(Duration.ofSeconds(1));
        assertEquals("$-1\r\n:0\r\n:0\r\n", client.ask("GET a\nEXPIRE a 5\nDEL a\n"));
    }

    @Test
    void aTimerGoesWithItsValue() {
        settle();
        long before = base.statistics().pendingTimers();
        client.ask("SET a 1 EX 1\nSET b 1 EX 1\nSET c 1 EX 1\n");
        assertEquals(before + 3, base.statistics().pendingTimers());
        client.ask("SET a 2\nDEL b\nSET b 2\n");
        assertEquals(before + 1, base.statistics().pendingTimers());
        pass(Duration.ofSeconds(2));
        assertEquals(":-1\r\n:-1\r\n:-2\r\n", client.ask("TTL a\nTTL b\nTTL c\n"));
    }

    @Test
    void theShortestAndLongestLives() {
        assertEquals("+OK\r\n:1\r\n$-1\r\n", client.ask("SET a 1\nEXPIRE a -5\nGET a\n"));
        assertEquals("+OK\r\n", client.ask("SET a 1 EX 2147483647\n"));
        assertEquals(":2147483647\r\n", client.ask("TTL a\n"));
    }

    @Test
    void requestsMayBeCutAnywhere() {
        var replies = new StringBuilder();
        "*3\r\n$3\r\nsEt\r\n$0\r\n\r\n$4\r\n\r\n\0\u00FF\r\n*0\r\n\r\n  \n\tget \"\" \r\n"
                .chars()
                .forEach(next -> replies.append(client.ask(Character.toString(next))));
        assertEquals("+OK\r\n$4\r\n\r\n\0\u00FF\r\n", replies.toString());
    }

    @Test
    void inlineWordsMayBeQuoted() {
        assertEquals("$8\r\na \"$\\\n\u00FFz\r\n", client.ask("PING \"a \\\"$\\\\\\n\\xff\\z\"\n"));
        assertEquals("$4\r\na \\n\r\n$4\r\nit's\r\n", client.ask("PING 'a \\n'\nPING it's\n"));
        assertEquals(
                "$30000\r\n" + "\n".repeat(30_000) + "\r\n", client.ask("PING \"" + "\\n".repeat(30_000) + "\"\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FLY a                          | unknown command 'FLY'
            GET                            | use GET key
            PING a b                       | use PING [message]
            DEL                            | use DEL key
            SET a                          | use SET key value
            SET a 2 EX                     | syntax error
            SET a 2 NX 1                   | syntax error
            SET a 2 EX 1 PX 1              | syntax error
            SET a 2 EX 0                   | must be positive
            SET a 2 PX -1                  | must be positive
            SET a 2 EX 1.5                 | not an integer or out of range: '1.5'
            SET a 2 EX 9223372036854775807 | at most 100 years
            EXPIRE a 99999999999999999999  | not an integer or out of range
            """)
    void aWrongCommandIsExplainedAndChangesNothing(String command, String explanation) {
        client.ask("SET a 1\n");
        String error = client.ask(command + "\n");
        assertTrue(error.matches("-ERR .*\r\n") && error.contains(explanation), error);
        assertEquals("$1\r\n1\r\n:-1\r\n", client.ask("GET a\nTTL a\n"));
    }

    @Test
    void textInAnErrorStaysText() {
        String error = client.ask("\"\\xc3\\xa9\\r\\n+OK\\x1b%s" + "x".repeat(1000) + "\"\n");
        assertEquals(
                "-ERR unknown command 'é??+OK?%s" + "x".repeat(54) + "...', try PING, GET, SET, DEL, EXPIRE or TTL\r\n",
                new String(error.getBytes(ISO_8859_1), UTF_8).replace('\uFFFD', '?'));
    }

    static List<String> brokenRequests() {
        return List.of(
                "*x\r\n",
                "*-2\r\n",
                "*999999999\r\n",
                "*1\r\n:1\r\n",
                "*1\r\n$-1\r\n",
                "*1\r\n$99999999999999999999\r\n",
                "*1\r\n$" + CacheRequests.LARGEST_REQUEST_BYTES + "\r\n",
                "*1\r\n$2\r\nPING\r\n",
                "GET \"a\n",
                "GET 'a'b\n",
                "POST / HTTP/1.1\r\n",
                "x".repeat(CacheRequests.LONGEST_LINE_BYTES));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("brokenRequests")
    void aBrokenRequestGetsOneErrorAndTheEnd(String request) {
        String replies = client.ask("PING\n" + request + "SET a 1\n");
        assertTrue(replies.matches("\\+PONG\r\n-ERR Protocol error: .*\r\n"), replies);
        assertTrue(client.closed);
        assertEquals("$-1\r\n", new Client(server).ask("GET a\n"));
    }

    @Test
    void aClientThatDoesNotReadIsHeldBackAndLosesNothing() {
        String value = "v".repeat(60_000);
        client.ask("SET a " + value + "\n");
        client.connection.pauseReading();
        client.send("GET a\n".repeat(400));
        client.connection.shutdownOutput();
        settle();
        assertFalse(client.closed);
        assertTrue(server.connections().get(0).bytesQueued() < 200_000);
        client.connection.resumeReading();
        assertTrue(client.news().equals(("$60000\r\n" + value + "\r\n").repeat(400)));
        assertTrue(client.closed);
    }
}
