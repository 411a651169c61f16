package io.tickloop.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.tickloop.EventBase;
import io.tickloop.netty.TickloopTimer;
import io.tickloop.testkit.ManualClock;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Lettuce on a {@link TickloopTimer}. Only the test moves that timer's clock, so no other timer can be the cause. */
@Timeout(60)
class CacheLettuceTest {
    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final EventBase timerBase = EventBase.builder().clock(clock).build();

    @AutoClose
    private final EventBase firstServer = EventBase.create().start();

    @AutoClose
    private final EventBase secondServer = EventBase.create().start();

    @Test
    void aCommandTimesOutAndTheClientReconnects() throws Exception {
        var address = (InetSocketAddress)
                CacheServer.open(firstServer, Loopback.ANY_PORT).address();
        ClientResources resources = ClientResources.builder()
                .timer(new TickloopTimer(timerBase))
                .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                .build();
        RedisClient client = RedisClient.create(
                resources, RedisURI.create(address.getAddress().getHostAddress(), address.getPort()));
        client.setOptions(ClientOptions.builder()
                .protocolVersion(ProtocolVersion.RESP2)
                .timeoutOptions(TimeoutOptions.enabled(Duration.ofHours(1)))
                .build());
        var serverMayGoOn = new Semaphore(0);
        try (var connection = client.connect()) {
            assertEquals("OK", connection.async().set("key", "value").get());

            var stalled = new Semaphore(0);
            firstServer.execute(() -> {
                stalled.release();
                serverMayGoOn.acquireUninterruptibly();
            });
            stalled.acquire();
            Future<String> unanswered = connection.async().get("key");
            runNextTimeout();
            assertInstanceOf(
                    RedisCommandTimeoutException.class,
                    assertThrows(ExecutionException.class, unanswered::get).getCause());
            serverMayGoOn.release();
            assertEquals("value", connection.async().get("key").get());

            var reconnected = new Semaphore(0);
            connection.addListener(new RedisConnectionStateListener() {
                @Override
                public void onRedisConnected(RedisChannelHandler<?, ?> handler, SocketAddress server) {
                    reconnected.release();
                }
            });
            // Lettuce may cancel a command's timeout after it has handed over the reply.
            runUntil(() -> timerBase.statistics().pendingTimers() == 0, () -> {});
            firstServer.close();
            CacheServer.open(secondServer, address);
            runNextTimeout();
            reconnected.acquire();
            assertNull(connection.async().get("key").get(), "the second server is empty");
        } finally {
            serverMayGoOn.release();
            client.shutdown();
            resources.shutdown(0, 10, TimeUnit.SECONDS).sync();
        }
    }

    /** Waits until Lettuce has a timeout pending, and jumps to its deadline. */
    private void runNextTimeout() throws InterruptedException {
        long before = timerBase.statistics().timeouts();
        runUntil(
                () -> timerBase.statistics().timeouts() > before,
                () -> timerBase.timeUntilNextDeadline().ifPresent(clock::advance));
    }

    private void runUntil(BooleanSupplier done, Runnable beforeTurn) throws InterruptedException {
        do {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            beforeTurn.run();
            timerBase.runNonBlocking();
        } while (!done.getAsBoolean());
    }
}
