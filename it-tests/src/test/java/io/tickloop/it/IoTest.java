package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.READ_WRITE;
import static io.tickloop.Interest.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class IoTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime());
    }

    @Test
    void tcpAcceptsConnectsAndReads() throws IOException {
        exchange(listener(), closeLater(SocketChannel.open()));
    }

    @Test
    void unixSocketsAcceptConnectAndRead(@TempDir Path folder) throws IOException {
        ServerSocketChannel listener = closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
        listener.bind(UnixDomainSocketAddress.of(folder.resolve("s")));
        exchange(listener, closeLater(SocketChannel.open(StandardProtocolFamily.UNIX)));
    }

    private void exchange(ServerSocketChannel listener, SocketChannel client) throws IOException {
        listener.configureBlocking(false);
        base.newIo(listener, READ, (accepting, ready) -> {
                    SocketChannel accepted = closeLater(listener.accept());
                    accepted.configureBlocking(false);
                    base.newIo(accepted, READ, (reading, why) -> note("got " + receive(accepted), why))
                            .add();
                })
                .add();
        client.configureBlocking(false);
        client.connect(listener.getLocalAddress());
        base.newIo(client, WRITE, (event, ready) -> {
                    assertTrue(ready.isWritable() && client.finishConnect());
                    send(client);
                })
                .add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 got 1 [read]");
    }

    @Test
    void udpReceives() throws IOException {
        DatagramChannel channel =
                closeLater(DatagramChannel.open()).bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        channel.configureBlocking(false);
        base.newIo(channel, READ, noting("udp")).add();
        base.newIo(channel, WRITE, (event, ready) -> channel.send(ByteBuffer.allocate(1), channel.getLocalAddress()))
                .add();
        base.run();
        assertTrace("0 udp [read]");
    }

    @Test
    void severalEventsWatchOneChannel() throws IOException {
        Connection connection = connection();
        base.newIo(connection.near(), READ, noting("first")).add();
        base.newIo(connection.near(), WRITE, (event, ready) -> {
                    note("writer", ready);
                    send(connection.far());
                })
                .add();
        base.newIo(connection.near(), READ, noting("second", 2)).persistent().add();
        base.run();
        assertTrace("0 writer [write]", "0 first [read]", "0 second [read]", "0 second [read]");
    }

    @Test
    void interestChangesWhilePendingAndTheDeadlineStays() throws IOException {
        IoEvent event = base.newIo(connection().near(), READ, (self, ready) -> {
            note("e", ready);
            self.interest(READ);
        });
        event.add(ms(100));
        base.schedule(ms(10), () -> event.interest(READ_WRITE));
        base.run();
        event.interest(WRITE).add(ms(100));
        event.interest(READ);
        base.run();
        assertTrace("10 e [write]", "110 e [timeout]");
    }

    @Test
    void readinessOutsideANewInterestIsWithdrawn() throws IOException {
        IoEvent event = base.newIo(connection().near(), WRITE, noting("e"));
        event.add(ms(100));
        base.execute(() -> event.interest(READ));
        base.run();
        assertTrace("100 e [timeout]");
    }

    @Test
    void addKeepsReadinessThatWaitsAndCancelWithdrawsIt() throws IOException {
        Pipe keptPipe = readyPipe();
        Pipe withdrawnPipe = readyPipe();
        IoEvent kept = base.newIo(keptPipe.source(), READ, noting("kept"));
        IoEvent withdrawn = base.newIo(withdrawnPipe.source(), READ, noting("withdrawn"));
        kept.add();
        withdrawn.add();
        base.newTimer((event, ready) -> {
                    receive(keptPipe.source());
                    receive(withdrawnPipe.source());
                    kept.add(ms(50));
                    onAnotherThread(() -> {
                        withdrawn.cancel();
                        withdrawn.add(ms(50));
                    });
                })
                .activate();
        base.run();
        assertTrace("0 kept [read]", "50 withdrawn [timeout]");
    }

    @Test
    void readinessRemovesATimeoutThatWaitsToRun() throws IOException {
        EventBase ranked = open(virtualTime().priorities(2));
        Pipe pipe = pipe();
        ranked.newIo(pipe.source(), READ, noting("reader")).priority(1).add(ms(10));
        ranked.newTimer((event, ready) -> send(pipe.sink())).priority(0).add(ms(10));
        ranked.run();
        assertTrace("10 reader [read]");
    }

    @Test
    void dataThatComesBetweenAnEarlyReturnAndAPauseBeatsTheTimeout() throws IOException {
        Pipe pipe = pipe();
        var pausing = new CountingBackend() {
            @Override
            public void await(long timeoutNanos, Sink sink) throws IOException {
                super.await(0, sink);
                if (waits.get() == 1) {
                    send(pipe.sink());
                    clock.advance(ms(500));
                }
            }
        };
        EventBase paused = open(virtualTime().wrapBackend(pausing::around));
        paused.newIo(pipe.source(), READ, noting("reader")).add(ms(100));
        paused.run();
        assertTrace("500 reader [read]");
    }

    @Test
    void aStallTimesOutNoneOfFiveThousandLiveConnections() throws IOException {
        CommonTimeout idle = base.commonTimeout(ms(100));
        List<Pipe> pipes = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            pipes.add(pipe());
            base.newIo(pipes.getLast().source(), READ, (event, ready) -> trace.add(ready.toString()))
                    .add(idle);
        }
        base.newTimer((event, ready) -> {
                    for (Pipe pipe : pipes) {
                        send(pipe.sink());
                    }
                    clock.advance(ms(1000));
                })
                .add(ms(1));
        base.run();
        assertEquals(Collections.nCopies(5000, "[read]"), trace);
    }

    @Test
    void aSilentConnectionTimesOutAmongThousandsThatAreAlwaysReady() throws IOException {
        for (int i = 0; i < 3000; i++) {
            base.newIo(readyPipe().source(), READ, (event, ready) -> clock.advance(Duration.ofNanos(1000)))
                    .persistent()
                    .daemon()
                    .add();
        }
        base.newIo(pipe().source(), READ, (event, ready) -> trace.add(ready.toString()))
                .add(ms(10));
        base.run();
        assertTrace("[timeout]");
    }

    @Test
    void aResetWakesTheReaderAndThenTheLoopIsIdle() throws IOException {
        Connection connection = connection();
        connection.far().setOption(StandardSocketOptions.SO_LINGER, 0).close();
        assertToldThenIdle(connection.near(), READ, () -> receive(connection.near()));
    }

    @Test
    void aRefusedConnectWakesTheWriterAndThenTheLoopIsIdle() throws IOException {
        SocketChannel notListening =
                closeLater(SocketChannel.open()).bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = closeLater(SocketChannel.open());
        client.configureBlocking(false);
        client.connect(notListening.getLocalAddress());
        assertToldThenIdle(client, WRITE, client::finishConnect);
    }

    @Test
    void aPipeWhoseOtherEndIsGoneWakesReaderAndWriter() throws IOException {
        Pipe unwritten = pipe();
        unwritten.sink().close();
        assertToldThenIdle(unwritten.source(), READ, () -> {
            throw new IOException("read " + receive(unwritten.source()));
        });
        Pipe unread = pipe();
        while (unread.sink().write(ByteBuffer.allocate(1 << 16)) > 0) {
            assertTrue(unread.sink().isOpen());
        }
        unread.source().close();
        assertToldThenIdle(unread.sink(), WRITE, () -> send(unread.sink()));
    }

    private void assertToldThenIdle(SelectableChannel channel, Interest interest, Executable failingCall) {
        var backend = new CountingBackend();
        EventBase real = open(realTime().wrapBackend(backend::around));
        trace.clear();
        real.newIo(channel, interest, (event, ready) -> {
                    note("told", ready);
                    assertThrows(IOException.class, failingCall);
                    event.cancel();
                    backend.waits.set(0);
                    real.exitAfter(ms(20));
                })
                .persistent()
                .add();
        real.run();
        assertTrace(interest == READ ? "0 told [read]" : "0 told [write]");
        assertTrue(backend.waits.get() <= 4, () -> backend.waits + " waits");
    }

    @Test
    void aTimeoutThatIsShortenedWhileTheEventWaitsToRunFiresAtTheNewTime() throws IOException {
        EventBase shortening = open(virtualTime());
        Pipe pipe = readyPipe();
        Callback<Event> noting = noting("r", 2);
        IoEvent reader = shortening
                .newIo(pipe.source(), READ, (event, ready) -> {
                    noting.run(event, ready);
                    receive(pipe.source());
                })
                .persistent();
        reader.add(ms(2000));
        shortening
                .newCheck((event, ready) -> {
                    event.cancel();
                    reader.add(ms(20));
                })
                .add();
        shortening.run();
        assertTrace("0 r [read]", "20 r [timeout]");
    }
}
