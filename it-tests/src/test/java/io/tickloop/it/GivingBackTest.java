package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Once a channel's last event is cancelled, the channel is the user's again. */
class GivingBackTest extends OnEveryBackend {
    private EventBase base;

    enum Where {
        IN_A_CALLBACK,
        BETWEEN_RUNS,
        WAITING_BETWEEN_RUNS,
        WAITING_WHILE_THE_LOOP_SLEEPS,
        WAITING_WHILE_A_CALLBACK_BLOCKS,
        WAITING_IN_ANOTHER_LOOPS_CALLBACK
    }

    @BeforeEach
    void openBase() {
        base = open(realTime());
    }

    /** Has the loop watch the channel, cancels that in the given way, and at once does the rest on the same thread. */
    private void cancelAndThen(SelectableChannel channel, Where where, Callable<?> rest) throws Exception {
        IoEvent event = base.newIo(channel.configureBlocking(false), READ, noting("never"))
                .persistent();
        event.add();
        base.runNonBlocking();
        assertTrue(channel.isRegistered());
        Callable<Object> cancel = () -> {
            assertTrue(where.name().startsWith("WAITING") ? event.cancelAndWait() : event.cancel());
            return rest.call();
        };
        switch (where) {
            case IN_A_CALLBACK -> onLoop(base.start(), cancel);
            case BETWEEN_RUNS, WAITING_BETWEEN_RUNS -> cancel.call();
            case WAITING_WHILE_THE_LOOP_SLEEPS -> {
                onLoop(base.start(), () -> true);
                cancel.call();
            }
            case WAITING_WHILE_A_CALLBACK_BLOCKS -> {
                block(base.start());
                cancel.call();
            }
            case WAITING_IN_ANOTHER_LOOPS_CALLBACK -> {
                block(base.start());
                onLoop(open(realTime()).start(), cancel);
            }
        }
        assertTrace();
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionCanBeMadeBlocking(Where where) throws Exception {
        SocketChannel channel = connection().near();
        cancelAndThen(channel, where, () -> channel.configureBlocking(true));
        assertTrue(channel.isBlocking());
    }

    @ParameterizedTest
    @EnumSource
    void aListenersPortIsFreeAtOnce(Where where) throws Exception {
        ServerSocketChannel listener = listener();
        SocketAddress address = listener.getLocalAddress();
        cancelAndThen(listener, where, () -> {
            listener.close();
            assertThrows(ConnectException.class, () -> SocketChannel.open(address));
            return closeLater(ServerSocketChannel.open()).bind(address);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDatagramPortIsFreeAtOnce(Where where) throws Exception {
        DatagramChannel channel =
                closeLater(DatagramChannel.open()).bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketAddress address = channel.getLocalAddress();
        cancelAndThen(channel, where, () -> {
            channel.close();
            return closeLater(DatagramChannel.open()).bind(address);
        });
    }

    @Test
    void aOneShotThatHasFiredGivesItBackWhenItIsCancelled() throws IOException {
        Pipe pipe = readyPipe();
        base.newIo(pipe.source(), READ, (event, ready) -> {
                    assertFalse(event.cancel());
                    pipe.source().configureBlocking(true);
                })
                .add();
        base.run();
        assertTrue(pipe.source().isBlocking());
    }

    @Test
    void otherEventsKeepItAndItCanBeWatchedAgain() throws IOException {
        Pipe pipe = pipe();
        IoEvent first = base.newIo(pipe.source(), READ, noting("first"));
        IoEvent second = base.newIo(pipe.source(), READ, noting("second"));
        first.add();
        second.add();
        base.runNonBlocking();
        first.cancel();
        assertTrue(pipe.source().isRegistered());
        base.newTimer((event, ready) -> {
                    second.cancel();
                    pipe.source().configureBlocking(true).configureBlocking(false);
                    first.add();
                    send(pipe.sink());
                })
                .activate();
        base.run();
        assertTrace("0 first [read]");
    }
}
