package io.tickloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartTlsTest extends TlsTest {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Probe accepted = probe();
    private final Probe outgoing = probe();

    /** A server that echoes lines, notes whether each was secure, and obeys STARTTLS. */
    private Probe upgradingServer() {
        return accepted.whenData(connection -> {
            for (String line; (line = connection.input().readLine(UTF_8)) != null; ) {
                lines.add(line + (connection.tlsSession() == null ? " plain" : " secure"));
                connection.write(bytes(line + "\n"));
                if (line.equals("STARTTLS")) {
                    assertTrue(connection.startTls(server()));
                    connection.write(bytes("welcome\n"));
                }
            }
        });
    }

    @Test
    void writesArePlainBeforeTheCallAndSecureAfterIt() throws Exception {
        Socket plain = dialPlain(listen(started(), PLAIN, upgradingServer()));
        plain.getOutputStream().write(bytes("hello\nSTARTTLS\n"));
        assertArrayEquals(bytes("hello\nSTARTTLS\n"), plain.getInputStream().readNBytes(15));
        Socket socket = secure(plain);
        socket.getOutputStream().write(bytes("secret\n"));
        assertArrayEquals(bytes("welcome\nsecret\n"), socket.getInputStream().readNBytes(15));
        assertEquals(List.of("hello plain", "STARTTLS plain", "secret secure"), lines);
        assertEquals(List.of("open", "data", "secure", "data"), accepted.calls);
    }

    @Test
    void aCommandThatIsInjectedBehindStarttlsIsNeverDelivered() throws Exception {
        EventBase base = virtual();
        pair(base, PLAIN, upgradingServer(), PLAIN, outgoing).write(bytes("STARTTLS\nDELETE everything\n"));
        base.run();
        assertEquals(List.of("STARTTLS plain"), lines);
        assertInstanceOf(SSLException.class, accepted.closed.get());
        assertFalse(outgoing.text().contains("welcome"));
    }

    @Test
    void aHandshakeThatIsBufferedAlreadyIsUsed() throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(Connection::pauseReading).whenData(connection -> {
            if (connection.tlsSession() != null) {
                accepted.collect(connection);
                return;
            }
            assertEquals("STARTTLS", connection.input().readLine(UTF_8));
            assertTrue(connection.input().available() > 0);
            connection.startTls(server());
        });
        Connection connection = pair(base, PLAIN, accepted, PLAIN, outgoing);
        connection.write(bytes("STARTTLS\n"));
        connection.startTls(client());
        connection.write(bytes("secret"));
        connection.close();
        base.schedule(seconds(1), () -> accepted.opened.join().resumeReading());
        base.run();
        assertEquals("secret", accepted.text());
        assertEquals(List.of("open", "data", "secure", "data", "end", "close"), accepted.calls);
        assertNull(outgoing.closed.get());
    }

    @Test
    void aLongPlainQueueGoesOutFirstAndTimeoutsStandStill() throws Exception {
        EventBase base = virtual();
        accepted.whenOpen(connection -> {
            connection.write(noise(MIB));
            connection.startTls(server());
            connection.write(bytes("secure"));
        });
        outgoing.whenOpen(Connection::pauseReading).whenData(connection -> {
            outgoing.collect(connection);
            if (outgoing.received.size() == MIB) {
                assertArrayEquals(noise(MIB), outgoing.received.toByteArray());
                outgoing.received.reset();
                connection.startTls(client());
            }
        });
        base.schedule(seconds(20), pair(base, PLAIN.readTimeout(seconds(3)), accepted, PLAIN, outgoing)::resumeReading);
        base.run();
        assertEquals("secure", outgoing.text());
        assertClosedAt(seconds(23), accepted);
    }

    @Test
    void anotherThreadCanUpgrade() throws Exception {
        Socket plain = dialPlain(
                listen(started(), PLAIN, accepted.whenData(connection -> connection.write(connection.input()))));
        Connection connection = accepted.opened.get();
        connection.pauseReading();
        connection.write(bytes("!"));
        connection.startTls(server());
        connection.resumeReading();
        assertEquals('!', plain.getInputStream().read());
        assertEchoes(secure(plain));
    }

    @Test
    void anUpgradeHasTheHandshakeTimeout() throws Exception {
        EventBase base = virtual();
        pair(base, PLAIN, upgradingServer(), PLAIN, outgoing).write(bytes("STARTTLS\n"));
        base.run();
        assertCause(accepted, SocketTimeoutException.class, "handshakeTimeout");
        assertEquals("STARTTLS\n", outgoing.text());
    }

    @Test
    void aClosingBaseDoesNotSendHeldWritesPlain() throws Exception {
        Probe reader = probe();
        EventBase base = started();
        Connection connection =
                Connection.connect(base, listen(started(), PLAIN, reader).address(), PLAIN, outgoing);
        outgoing.opened.get();
        reader.opened.get();
        onLoop(base, () -> {
            connection.startTls(client());
            connection.write(bytes("secret"));
            base.close();
            return true;
        });
        assertNotNull(reader.closed.get());
        assertFalse(reader.text().contains("secret"));
    }

    @Test
    void misuseIsRefused() throws Exception {
        EventBase base = virtual();
        Connection plain = pair(base, PLAIN, probe(), PLAIN, probe());
        assertThrows(IllegalArgumentException.class, () -> plain.startTls(PLAIN));
        assertTrue(plain.startTls(client()));
        assertThrows(IllegalStateException.class, () -> plain.startTls(client()));
        assertThrows(
                IllegalStateException.class, () -> pair(base, probe(), probe()).startTls(client()));
        Connection closed = pair(base, PLAIN, probe(), PLAIN, probe());
        closed.close();
        assertFalse(closed.startTls(client()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPeerThatLeavesBeforeAnUpgradeFromOutsideTheLoopIsNoticed(boolean resumed) throws Exception {
        EventBase base = virtual();
        accepted.whenData(connection -> {
            lines.add(connection.input().readLine(UTF_8));
            connection.pauseReading();
        });
        Connection client = pair(base, PLAIN, accepted, PLAIN, outgoing);
        client.write(bytes("STARTTLS\ninjected\n"));
        base.schedule(seconds(1), client::abort);
        runFor(base, seconds(2));

        Connection connection = accepted.opened.get();
        connection.write(bytes("go\n"));
        connection.startTls(server());
        if (resumed) {
            connection.resumeReading();
        }
        runFor(base, seconds(1));

        assertClosedAt(seconds(2), accepted);
        assertNotNull(accepted.closed.get());
        assertEquals(List.of("STARTTLS"), lines);
    }
}
