package io.tickloop.testkit;

import static io.tickloop.testkit.Report.READ;
import static io.tickloop.testkit.Report.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Starting, changing and ending watches, and what a wait reports for them. */
abstract class BackendReadinessCases extends BackendCases {
    /** More than twice what the JDK's selector returns from one call. */
    private static final int MANY = 2_100;

    BackendReadinessCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.READINESS)
    void reportsForAsLongAsItIsReady() throws IOException {
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        expectQuiet();
        SuiteChannels.send(pipe.sink(), pipe.source());
        expectNow(watch, READ);
        expectNow(watch, READ);
        expect(watch, READ);
        SuiteChannels.read(pipe.source());
        expectQuiet();
    }

    @Test
    @Checks(Rule.READINESS)
    void readinessEndsAWait() throws Exception {
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        Future<Boolean> writer = meanwhile(() -> pipe.sink().write(ByteBuffer.allocate(1)));
        expect(watch, READ);
        writer.get();
    }

    @Test
    @Checks(Rule.READINESS)
    void aFullPipeIsWritableOnceDrained() throws IOException {
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(pipe.sink(), WRITE);
        expectNow(watch, WRITE);
        long unread = fill(pipe);
        expectQuiet();
        while (unread > 0) {
            unread -= SuiteChannels.read(pipe.source());
        }
        expect(watch, WRITE);
    }

    private static long fill(Pipe pipe) throws IOException {
        long total = 0;
        int written;
        do {
            written = pipe.sink().write(ByteBuffer.allocate(1 << 16));
            total += written;
        } while (written > 0);
        return total;
    }

    @Test
    @Checks(Rule.SINK)
    void reportsOnlyWhatTheWatchNowWants() throws IOException {
        SuiteChannels.Connection connection = channels.connection();
        SuiteWatch watch = watch(connection.near(), READ, WRITE);
        expectNow(watch, WRITE);
        watch(watch, READ);
        expectQuiet();
        SuiteChannels.send(connection.far(), connection.near());
        expectNow(watch, READ);
        watch(watch, WRITE);
        expectNow(watch, WRITE);
        watch(watch, READ, WRITE);
        expectNow(watch, READ, WRITE);
    }

    @Test
    @Checks(Rule.READINESS)
    void reportsEveryReadyWatchHoweverMany() throws IOException {
        Set<SuiteWatch> ready = new HashSet<>();
        watch(channels.pipe().source(), READ);
        for (int i = 0; i < MANY; i++) {
            ready.add(watch(channels.datagram(), WRITE));
        }
        assertEquals(MANY, await(0).size(), "watches reported by a poll");
        backend().wake();
        assertEquals(MANY, await(PATIENCE.toNanos()).size(), "watches reported by a woken wait");
        assertTrue(ready.equals(await(PATIENCE.toNanos()).keySet()), "a wait must report just the ready watches");
    }

    @Test
    @Checks(Rule.SINK)
    void reportsNothingAfterUnwatch() throws IOException {
        SuiteWatch watch = watch(channels.readablePipe().source(), READ);
        expectNow(watch, READ);
        unwatch(watch);
        expectQuiet();
    }

    @Test
    @Checks(Rule.UNWATCH)
    void unwatchingSomeLeavesTheOthers() throws IOException {
        List<SuiteWatch> watches = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            watches.add(watch(channels.datagram(), WRITE));
        }
        for (int index : new int[] {3, 0, 5, 3, 1, 0, 1, 0}) {
            unwatch(watches.remove(index));
            assertEquals(Set.copyOf(watches), await(0).keySet());
        }
    }

    @Test
    @Checks(Rule.UNWATCH)
    void aWatchMayStartAgainAtOnce() throws IOException {
        SuiteWatch watch = watch(channels.readablePipe().source(), READ);
        for (int i = 0; i < 3; i++) {
            unwatch(watch);
            watch(watch, READ);
            expectNow(watch, READ);
        }
    }

    @Test
    @Checks(Rule.UNWATCH)
    void aChannelMayGetANewWatchAtOnce() throws IOException {
        Pipe pipe = channels.readablePipe();
        SuiteWatch first = watch(pipe.source(), READ);
        expectNow(first, READ);
        unwatch(first);
        SuiteWatch second = watch(pipe.source(), READ);
        unwatch(first);
        expectNow(second, READ);
        unwatch(second);
        backend().flush();
        expectNow(watch(pipe.source(), READ), READ);
    }

    @Test
    @Checks(Rule.UNWATCH)
    void ignoresUnwatchOfAWatchThatIsNotStarted() throws IOException {
        SuiteWatch started = watch(channels.readablePipe().source(), READ);
        unwatch(new SuiteWatch(channels.readablePipe().source()));
        expectNow(started, READ);
    }

    @Test
    @Checks(Rule.FLUSH)
    void flushUsesUpNoReadiness() throws IOException {
        SuiteWatch watch = watch(channels.readablePipe().source(), READ);
        unwatch(watch(channels.datagram(), WRITE));
        backend().flush();
        expectNow(watch, READ);
    }

    @Test
    @Checks(Rule.ERRORS)
    void aPipeWhoseWriterHasGoneIsReadable() throws IOException {
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        pipe.sink().close();
        expect(watch, READ);
        unwatch(watch);
        expectQuiet();
    }

    @Test
    @Checks(Rule.ERRORS)
    void aFullPipeWhoseReaderHasGoneIsWritable() throws IOException {
        Pipe pipe = channels.pipe();
        fill(pipe);
        SuiteWatch watch = watch(pipe.sink(), WRITE);
        pipe.source().close();
        expect(watch, WRITE);
    }

    @Test
    @Checks(Rule.THREADS)
    void mayBeCalledByOneThreadAfterAnother() throws Exception {
        SuiteWatch watch = watch(channels.readablePipe().source(), READ);
        elsewhere(() -> expect(watch, READ));
        expect(watch, READ);
        elsewhere(() -> unwatch(watch));
        expectQuiet();
        elsewhere(backend()::close);
    }
}
