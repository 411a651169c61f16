package io.tickloop.testkit;

import static io.tickloop.testkit.Report.CLOSED;
import static io.tickloop.testkit.Report.READ;
import static io.tickloop.testkit.Report.WRITE;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** After {@code unwatch}, a channel is its owner's again. */
abstract class BackendGivingBackCases extends BackendCases {

    BackendGivingBackCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.UNWATCH)
    void aChannelMayBlockOnceUnwatched() throws IOException {
        SelectableChannel channel = channels.connection().near();
        unwatch(watch(channel, WRITE));
        expectMayBlock(channel);

        SuiteWatch watch = watch(channel, WRITE);
        expectNow(watch, WRITE);
        unwatch(watch);
        expectMayBlock(channel);

        unwatch(watch(channel, WRITE));
        expectMayBlock(channel);
        expectQuiet();
    }

    @Test
    @Checks(Rule.THREADS)
    void anotherThreadMayGiveAChannelBack() throws Exception {
        DatagramChannel channel = channels.datagram();
        SuiteWatch watch = watch(channel, WRITE);
        expectNow(watch, WRITE);
        elsewhere(() -> {
            unwatch(watch);
            expectMayBlock(channel);
            backend().flush();
        });
        expectQuiet();
    }

    @Test
    @Checks(Rule.FLUSH)
    void aListeningPortIsFreeAfterFlushAndClose() throws IOException {
        ServerSocketChannel server = channels.server();
        SocketAddress address = server.getLocalAddress();
        giveBackAndClose(server);
        try (ServerSocketChannel successor = ServerSocketChannel.open()) {
            assertDoesNotThrow(() -> successor.bind(address));
        }
    }

    @Test
    @Checks(Rule.FLUSH)
    void aDatagramPortIsFreeAfterFlushAndClose() throws IOException {
        DatagramChannel channel = channels.datagram().bind(SuiteChannels.anyLoopbackPort());
        SocketAddress address = channel.getLocalAddress();
        giveBackAndClose(channel);
        assertDoesNotThrow(() -> channels.datagram().bind(address));
    }

    @Test
    @Checks(Rule.UNWATCH)
    void manyChannelsMayBeWatchedAgainAtOnce() throws IOException {
        List<SuiteWatch> watches = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            watches.add(watch(channels.datagram(), READ));
        }
        await(0);
        for (SuiteWatch watch : watches) {
            unwatch(watch);
            watch(watch, READ);
            watch(watch, WRITE);
        }
        unwatch(watches.remove(7));
        assertEquals(Set.copyOf(watches), await(0).keySet());
    }

    @Test
    @Checks(Rule.CLOSED_CHANNEL)
    void aChannelThatIsWatchedAgainAndThenClosedIsReported() throws IOException {
        DatagramChannel channel = channels.datagram();
        unwatch(watch(channel, READ));
        SuiteWatch watch = watch(channel, READ);
        channel.close();
        expect(watch, CLOSED);
        expectQuiet();
    }

    private void giveBackAndClose(SelectableChannel channel) throws IOException {
        SuiteWatch watch = watch(channel, READ);
        await(0);
        unwatch(watch);
        backend().flush();
        channel.close();
    }

    private static void expectMayBlock(SelectableChannel channel) throws IOException {
        assertDoesNotThrow(() -> channel.configureBlocking(true));
        channel.configureBlocking(false);
    }
}
