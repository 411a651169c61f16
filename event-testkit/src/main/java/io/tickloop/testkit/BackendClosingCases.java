package io.tickloop.testkit;

import static io.tickloop.testkit.Report.CLOSED;
import static io.tickloop.testkit.Report.READ;
import static io.tickloop.testkit.Report.WRITE;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Closed channels, the release of their descriptors, and the backend's own close. */
abstract class BackendClosingCases extends BackendCases {

    BackendClosingCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void reportsAClosedChannelInsteadOfItsReadiness() throws IOException {
        watch(channels.pipe().source(), READ);
        Pipe pipe = channels.readablePipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        expectNow(watch, READ);
        pipe.source().close();
        expect(watch, CLOSED);
        expectQuiet();
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void reportsAChannelThatWasClosedBeforeItsFirstWait() throws IOException {
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        channel.close();
        expect(watch, CLOSED);
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void reportsACloseDuringAWaitWithinASecond() throws Exception {
        // The best of several tries, since the machine may stall.
        boolean inTime = false;
        for (int tries = 0; tries < 3 && !inTime; tries++) {
            DatagramChannel channel = channels.datagram();
            SuiteWatch watch = watch(channel, READ);
            long deadline = System.nanoTime() + Duration.ofMillis(1_100).toNanos();
            Future<Boolean> closer = meanwhile(channel::close);
            expect(watch, CLOSED);
            inTime = until(deadline) > 0;
            closer.get();
        }
        assertTrue(inTime, "the close was reported too late");
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void reportsAClosedChannelWhileOthersKeepItBusy() throws IOException {
        watch(channels.datagram(), WRITE);
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        await(0);
        channel.close();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Set<Report> reported = null;
        while (reported == null && until(deadline) > 0) {
            reported = await(0).get(watch);
        }
        assertEquals(Set.of(CLOSED), reported);
    }

    @Test
    @Checks(Rule.FLUSH)
    void aCloseIsNotLostToAFlush() throws IOException {
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        unwatch(watch(channels.datagram(), READ));
        channel.close();
        backend().flush();
        expect(watch, CLOSED);
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void watchingAClosedChannelThrowsOrIsReported() throws IOException {
        DatagramChannel channel = channels.datagram();
        channel.close();
        expectRefusedOrClosed(new SuiteWatch(channel));
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void changingTheWatchOfAClosedChannelThrowsOrIsReported() throws IOException {
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        await(0);
        channel.close();
        expectRefusedOrClosed(watch);
    }

    private void expectRefusedOrClosed(SuiteWatch watch) throws IOException {
        try {
            expect(watch(watch, WRITE), CLOSED);
        } catch (ClosedChannelException allowed) {
            unwatch(watch);
        }
        expectQuiet();
        expectNow(watch(channels.datagram(), WRITE), WRITE);
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void aClosedChannelGetsNoReadinessFromItsDescriptorsNextOwner() throws IOException {
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        await(0);
        channel.close();
        Pipe successor = channels.readablePipe();
        expect(watch, CLOSED);
        expectNow(watch(successor.source(), READ), READ);
    }

    @Test
    @Checks(Rule.SINK)
    void doesNotReportACloseAfterUnwatch() throws IOException {
        watch(channels.pipe().source(), READ);
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, READ);
        channel.close();
        unwatch(watch);
        expectQuiet();
    }

    @Test
    @Checks(Rule.FLUSH)
    void flushReleasesAChannelClosedBeforeUnwatch() throws IOException {
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watchWriter(pipe);
        pipe.sink().close();
        unwatch(watch);
        backend().flush();
        expectWriterGone(pipe);
    }

    @Test
    @Checks(Rule.FLUSH)
    void flushReleasesAChannelClosedAfterUnwatch() throws IOException {
        Pipe pipe = channels.pipe();
        unwatch(watchWriter(pipe));
        pipe.sink().close();
        backend().flush();
        expectWriterGone(pipe);
    }

    @Test
    @Checks(Rule.FLUSH)
    void aChannelClosedAfterTheFlushNeedsNoMore() throws IOException {
        Pipe pipe = channels.pipe();
        unwatch(watchWriter(pipe));
        backend().flush();
        pipe.sink().close();
        expectWriterGone(pipe);
    }

    @Test
    @Checks(Rule.FLUSH)
    void aWaitReleasesAChannelBeforeItSleeps() throws Exception {
        Pipe pipe = channels.pipe();
        unwatch(watchWriter(pipe));
        pipe.sink().close();
        Future<Boolean> reader = meanwhile(() -> {
            expectWriterGone(pipe);
            backend().wake();
        });
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        await(PATIENCE.toNanos());
        assertTrue(until(deadline) > 0, "the descriptor was held during the wait");
        reader.get();
    }

    @Test
    @Checks(Rule.CLOSE)
    void closingTheBackendReleasesClosedChannels() throws IOException {
        Pipe pipe = channels.pipe();
        watchWriter(pipe);
        pipe.sink().close();
        backend().close();
        expectWriterGone(pipe);
    }

    @Test
    @Checks(Rule.CLOSE)
    void closingTheBackendLeavesChannelsOpenAndFree() throws IOException {
        Pipe pipe = channels.pipe();
        watchWriter(pipe);
        backend().close();
        SuiteChannels.send(pipe.sink(), pipe.source());
        assertEquals(1, SuiteChannels.read(pipe.source()));
        pipe.sink().close();
        expectWriterGone(pipe);
    }

    @Test
    @Checks(Rule.CLOSE)
    void aSecondCloseAndALateWakeTouchNothing() throws IOException {
        backend().close();
        // These take over the backend's descriptor numbers.
        List<Pipe> pipes = List.of(channels.pipe(), channels.pipe());
        backend().wake();
        backend().close();
        for (Pipe pipe : pipes) {
            SuiteChannels.send(pipe.sink(), pipe.source());
            assertEquals(1, SuiteChannels.read(pipe.source()));
        }
    }

    @Test
    @Checks(Rule.CLOSE)
    void wakesDuringCloseAreHarmless() throws Exception {
        var waking = new CountDownLatch(1);
        var closed = new AtomicBoolean();
        Future<Boolean> waker = meanwhile(() -> {
            waking.countDown();
            while (!closed.get()) {
                backend().wake();
            }
        });
        try {
            waking.await();
            await(0);
            backend().close();
        } finally {
            closed.set(true);
        }
        assertDoesNotThrow(() -> waker.get());
    }

    private SuiteWatch watchWriter(Pipe pipe) throws IOException {
        SuiteWatch watch = watch(pipe.sink(), WRITE);
        expectNow(watch, WRITE);
        return watch;
    }

    /** A pipe ends only when the writer's descriptor is really closed. */
    private static void expectWriterGone(Pipe pipe) throws IOException {
        SuiteChannels.awaitKernel(pipe.source(), SelectionKey.OP_READ);
        assertEquals(-1, SuiteChannels.read(pipe.source()));
    }
}
