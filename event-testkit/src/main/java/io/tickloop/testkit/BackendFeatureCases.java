package io.tickloop.testkit;

import static io.tickloop.testkit.Report.PEER_CLOSE;
import static io.tickloop.testkit.Report.READ;
import static io.tickloop.testkit.Report.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.Feature;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The optional features. */
abstract class BackendFeatureCases extends BackendCases {

    BackendFeatureCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.RAW_DESCRIPTORS)
    void watchesARawDescriptorAndLeavesItOpen() throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(raw(pipe.source()), READ);
        expectQuiet();
        SuiteChannels.send(pipe.sink(), pipe.source());
        expectNow(watch, READ);
        expectNow(watch, READ);
        unwatch(watch);
        expectQuiet();
        watch(watch, READ);
        backend().close();
        assertEquals(1, SuiteChannels.read(pipe.source()));
    }

    @Test
    @Checks(Rule.RAW_DESCRIPTORS)
    void aRawNumberMayStandForAnotherFileAtTheNextCall() throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        DatagramChannel first = channels.datagram();
        SuiteWatch watch = watch(raw(first), WRITE);
        expectNow(watch, WRITE);
        first.close();
        reuse(watch.descriptor());
        expectNow(watch(watch, WRITE), WRITE);
    }

    @Test
    @Checks(Rule.RAW_DESCRIPTORS)
    void aRawDescriptorMayBeClosedBeforeTheUnwatchArrives() throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(raw(channel), WRITE);
        expectNow(watch, WRITE);
        channel.close();
        unwatch(watch);
        expectQuiet();
    }

    @Test
    @Checks(Rule.RAW_DESCRIPTORS)
    void aLateUnwatchSparesTheChannelThatHasItsNumber() throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        DatagramChannel first = channels.datagram();
        SuiteWatch late = watch(raw(first), WRITE);
        first.close();
        SuiteWatch successor = watch(reuse(late.descriptor()), WRITE);
        unwatch(late);
        expectNow(successor, WRITE);
    }

    @Test
    @Checks(Rule.RAW_DESCRIPTORS)
    void aRegularFileIsAlwaysReady(@TempDir Path directory) throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        SuiteWatch watch = new SuiteWatch(channels.regularFile(directory.resolve("file")));
        expectNow(watch(watch, READ), READ);
        expect(watch, READ);
        expectNow(watch(watch, READ, WRITE), READ, WRITE);
        SuiteWatch other = watch(channels.datagram(), WRITE);
        assertEquals(Set.of(watch, other), await(Backend.FOREVER).keySet());
        unwatch(other);
        if (suite.provider().features().contains(Feature.PEER_CLOSE)) {
            watch(watch, PEER_CLOSE);
            expectQuiet();
        }
        unwatch(watch(watch, READ));
        expectQuiet();
    }

    @Test
    @Checks(Rule.EDGE_TRIGGERING)
    void aRegularFileHasOneEdgeForEachCall(@TempDir Path directory) throws IOException {
        requires(Feature.RAW_DESCRIPTORS);
        requires(Feature.EDGE_TRIGGERING);
        SuiteWatch watch = new SuiteWatch(channels.regularFile(directory.resolve("file")));
        watch.edgeTriggered = true;
        for (int i = 0; i < 2; i++) {
            expectNow(watch(watch, READ), READ);
            expectQuiet();
        }
    }

    @Test
    @Checks(Rule.PEER_CLOSE)
    void reportsAPeersCloseThoughDataIsUnread() throws IOException {
        requires(Feature.PEER_CLOSE);
        SuiteChannels.Connection connection = channels.connection();
        SuiteWatch watch = watch(connection.near(), PEER_CLOSE);
        SuiteChannels.send(connection.far(), connection.near());
        expectQuiet();
        connection.far().shutdownOutput();
        expect(watch, PEER_CLOSE);
        expectNow(watch(watch, READ, PEER_CLOSE), READ, PEER_CLOSE);
    }

    @Test
    @Checks(Rule.PEER_CLOSE)
    void aResetCountsAsAPeersClose() throws IOException {
        requires(Feature.PEER_CLOSE);
        SuiteChannels.Connection connection = channels.connection();
        SuiteWatch watch = watch(connection.near(), PEER_CLOSE);
        SuiteChannels.reset(connection.far());
        expect(watch, PEER_CLOSE);
    }

    @Test
    @Checks(Rule.EDGE_TRIGGERING)
    void anEdgeIsReportedOnceAndSurvivesAFlush() throws IOException {
        requires(Feature.EDGE_TRIGGERING);
        Pipe pipe = channels.pipe();
        SuiteWatch watch = watch(edgeTriggered(pipe.source()), READ);
        for (int i = 0; i < 2; i++) {
            SuiteChannels.send(pipe.sink(), pipe.source());
            unwatch(watch(channels.datagram(), READ));
            backend().flush();
            expectNow(watch, READ);
            expectQuiet();
            SuiteChannels.read(pipe.source());
        }
    }

    @Test
    @Checks(Rule.EDGE_TRIGGERING)
    void anEdgeTriggeredWatchThatIsReadyAtTheCallIsReported() throws IOException {
        requires(Feature.EDGE_TRIGGERING);
        SuiteWatch watch = edgeTriggered(channels.readablePipe().source());
        for (int i = 0; i < 2; i++) {
            expectNow(watch(watch, READ), READ);
            expectQuiet();
        }
        watch.edgeTriggered = false;
        expectNow(watch(watch, READ), READ);
        expectNow(watch, READ);
    }

    @Test
    @Checks(Rule.MICROSECOND_TIMERS)
    void microsecondWaitsAreNotRoundedToMilliseconds() throws IOException {
        requires(Feature.MICROSECOND_TIMERS);
        watchSilence();
        // Any one try will do, since the machine may be busy.
        long giveUp = System.nanoTime() + PATIENCE.toNanos();
        boolean precise = false;
        while (!precise && until(giveUp) > 0) {
            long millisecond = System.nanoTime() + 1_000_000;
            expectQuietFor(Duration.ofNanos(100_000));
            precise = until(millisecond) > 0;
        }
        assertTrue(precise, "every wait of 0.1 ms took a millisecond or more");
    }

    private void requires(Feature feature) {
        assumeTrue(suite.provider().features().contains(feature), () -> "the provider does not declare " + feature);
    }

    private SuiteWatch raw(SelectableChannel channel) {
        return new SuiteWatch(suite.descriptorOf(channel));
    }

    private static SuiteWatch edgeTriggered(SelectableChannel channel) {
        var watch = new SuiteWatch(channel);
        watch.edgeTriggered = true;
        return watch;
    }

    /** The system hands out the lowest free number. */
    private DatagramChannel reuse(int descriptor) throws IOException {
        DatagramChannel channel;
        do {
            channel = channels.datagram();
        } while (suite.descriptorOf(channel) < descriptor);
        assumeTrue(suite.descriptorOf(channel) == descriptor, "another thread took the number");
        return channel;
    }
}
