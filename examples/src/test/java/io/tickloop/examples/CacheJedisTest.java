package io.tickloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.SetParams;

/** The cache with a real Redis client. */
@Timeout(60)
class CacheJedisTest {
    @AutoClose
    private final EventBase base = EventBase.create().start();

    private Jedis connect() throws IOException {
        return connect(CacheServer.open(base, Loopback.ANY_PORT).address());
    }

    private static Jedis connect(SocketAddress server) {
        var address = (InetSocketAddress) server;
        return new Jedis(address.getAddress().getHostAddress(), address.getPort(), 30_000);
    }

    @Test
    void everyCommandWorks() throws IOException {
        try (Jedis jedis = connect()) {
            assertEquals("PONG", jedis.ping());
            assertEquals("OK", jedis.set("clé", "a\r\nb"));
            assertEquals("a\r\nb", jedis.get("clé"));
            assertEquals(-1, jedis.ttl("clé"));
            assertEquals(1, jedis.expire("clé", 1000));
            jedis.set("ex", "1", SetParams.setParams().ex(1000));
            jedis.set("px", "1", SetParams.setParams().px(1_000_000));
            for (String key : List.of("clé", "ex", "px")) {
                assertEquals(970, (double) jedis.ttl(key), 30);
            }
            var unknown = assertThrows(JedisDataException.class, () -> jedis.incr("ex"));
            assertTrue(unknown.getMessage().startsWith("ERR unknown command 'INCR'"));
            assertEquals(2, jedis.del("clé", "ex", "ex", "none"));
            assertNull(jedis.get("clé"));
        }
    }

    @Test
    void aLargeBinaryValueComesBack() throws IOException {
        byte[] value = new byte[CacheRequests.LARGEST_REQUEST_BYTES - 100];
        new Random(1).nextBytes(value);
        try (Jedis jedis = connect()) {
            jedis.set(new byte[] {0, -1}, value);
            assertArrayEquals(value, jedis.get(new byte[] {0, -1}));
        }
    }

    @Test
    void aPipelineIsAnsweredInOrder() throws IOException {
        List<Response<String>> replies = new ArrayList<>();
        try (Jedis jedis = connect();
                Pipeline pipeline = jedis.pipelined()) {
            for (int i = 0; i < 5000; i++) {
                pipeline.set("key", "value " + i);
                replies.add(pipeline.get("key"));
            }
        }
        for (int i = 0; i < 5000; i++) {
            assertEquals("value " + i, replies.get(i).get());
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void sigtermLetsAQueuedReplyOut() throws Exception {
        String value = "v".repeat(8_000_000);
        Process child = Loopback.startExample("cache");
        try (BufferedReader output = child.inputReader(UTF_8)) {
            InetSocketAddress address = Loopback.hinted(output.readLine());
            try (Jedis jedis = connect(address)) {
                jedis.set("a", value);
            }
            try (Socket socket = Loopback.connect(address)) {
                socket.getOutputStream().write("GET a\r\n".getBytes(UTF_8));
                assertEquals('$', socket.getInputStream().read());
                assertTrue(child.toHandle().destroy());
                String rest = new String(socket.getInputStream().readAllBytes(), UTF_8);
                assertTrue(rest.equals("8000000\r\n" + value + "\r\n"));
            }
            assertEquals("Stopped.", output.readLine());
            assertTrue(child.waitFor(30, TimeUnit.SECONDS));
            assertEquals(0, child.exitValue());
        } finally {
            child.destroyForcibly();
        }
    }
}
