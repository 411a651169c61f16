package io.tickloop.it.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;

class TimeServiceTest extends RecipeTest {
    private static final String HEADING = "A UDP service";

    private EventBase base;
    private DatagramChannel service;
    private DatagramChannel client;

    @BeforeEach
    void startService() throws Exception {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        service = closeLater(DatagramChannel.open()).bind(anyPort);
        client = closeLater(DatagramChannel.open()).bind(anyPort).connect(service.getLocalAddress());
        base = open(virtualTime());
        sample.call(null, "serve", base, service);
    }

    private void request(String start, int length) throws IOException {
        client.write(ByteBuffer.wrap(Arrays.copyOf(start.getBytes(UTF_8), length)));
    }

    /** Checks the size and the first half of the next reply, and returns its time. */
    private long assertReply(String start) throws IOException {
        ByteBuffer reply = ByteBuffer.allocate(100);
        assertEquals(16, client.read(reply));
        assertEquals(start, new String(reply.array(), 0, 8, UTF_8));
        return reply.getLong(8);
    }

    private void assertNoMoreReplies() throws IOException {
        client.configureBlocking(false);
        assertNull(client.receive(ByteBuffer.allocate(100)));
        client.configureBlocking(true);
    }

    @Recipe(HEADING)
    void aRequestGetsTheTimeInAReplyOfItsOwnSize() throws Exception {
        long before = System.currentTimeMillis();
        request("WHENabcd", 16);
        base.runOnce();
        assertTrue(Math.abs(assertReply("TIMEabcd") - before) < 60_000);
    }

    @Recipe(HEADING)
    void nothingElseGetsAReply() throws Exception {
        request("", 0);
        request("WHEN0001", 15);
        request("WHEN0002", 17);
        request("WHEN0003", 5000);
        request("TIME0004", 16);
        request("WHENgood", 16);
        runFor(base, ms(1));
        assertReply("TIMEgood");
        assertNoMoreReplies();
    }

    @Recipe(HEADING)
    void aFloodIsServedOverSeveralTurns() throws Exception {
        for (int i = 0; i < 65; i++) {
            request("WHEN" + (1000 + i), 16);
        }
        base.runOnce();
        for (int i = 0; i < 64; i++) {
            assertReply("TIME" + (1000 + i));
        }
        assertNoMoreReplies();
        base.runOnce();
        assertReply("TIME1064");
    }

    @Recipe(HEADING)
    void closingTheChannelEndsTheService() throws Exception {
        runFor(base, ms(1));
        assertEquals(1, base.statistics().pendingIo());
        service.close();
        base.run();
        assertEquals(0, base.statistics().pendingIo());
    }
}
