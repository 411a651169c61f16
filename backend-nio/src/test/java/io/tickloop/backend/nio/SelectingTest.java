package io.tickloop.backend.nio;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When and how the backend calls its selector. */
class SelectingTest implements Backend.Sink {
    private final SimulatedKqueue selector = new SimulatedKqueue();
    private final List<Watch> watches = new ArrayList<>();
    private Backend backend;
    private int readableAndWritable;

    @BeforeEach
    void open() throws IOException {
        backend = new NioBackend(() -> selector, ResultBuffer.of("Mac OS X"));
    }

    @AfterEach
    void close() throws IOException {
        backend.close();
        for (Watch watch : watches) {
            watch.channel().close();
        }
    }

    @ParameterizedTest
    @CsvSource({"128, false", "129, false", "600, false", "200, true", "600, true"})
    void findsAllThatIsReadyThoughAKeyTakesTwoSlots(int count, boolean readsFirst) throws IOException {
        selector.readsFirst = readsFirst;
        watch(count);
        backend.await(0, this);
        assertEquals(count, readableAndWritable);
    }

    @Test
    void givingChannelsBackAndWatchingThemAgainCostsOneSelectForAll() throws IOException {
        watch(100);
        backend.await(0, this);
        assertEquals(1, selector.selects);
        for (Watch watch : watches) {
            backend.unwatch(watch);
            backend.watch(watch);
        }
        backend.await(0, this);
        assertEquals(3, selector.selects);
        assertEquals(200, readableAndWritable);
    }

    @Test
    void aWaitDropsCancelledKeysWithNoSelectOfTheirOwn() throws IOException {
        watch(100);
        for (Watch watch : watches.subList(0, 50)) {
            backend.unwatch(watch);
        }
        backend.await(0, this);
        backend.flush();
        assertEquals(1, selector.selects);
    }

    @Test
    void noSelectorIsOpenedBeforeTheFirstWatch() throws IOException {
        int[] opened = {0};
        backend = new NioBackend(
                () -> {
                    opened[0]++;
                    return selector;
                },
                ResultBuffer.KQUEUE);
        backend.wake();
        backend.await(Backend.FOREVER, this);
        backend.flush();
        assertEquals(0, opened[0]);
        watch(2);
        assertEquals(1, opened[0]);
    }

    @Test
    void aWakeThatThrowsDoesNotSwallowTheNext() throws IOException {
        watch(1);
        selector.nextWakeupThrows = new StackOverflowError();
        assertThrows(StackOverflowError.class, backend::wake);
        backend.wake();
        assertEquals(1, selector.wakeups);
    }

    @Test
    void aSelectLeavesRoomForTheSlackOfANicedThread() {
        for (long millis = 1; millis < 1_000; millis++) {
            long selected = NioBackend.millisToSelect(millis * 1_000_000);
            assertTrue(selected > 0 && selected * 1.005 < millis + 1.01, millis + " ms became " + selected);
        }
    }

    private void watch(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            Watch watch = new BothWays(DatagramChannel.open().configureBlocking(false));
            watches.add(watch);
            backend.watch(watch);
        }
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        readableAndWritable += readable && writable ? 1 : 0;
    }

    @Override
    public void closed(Watch watch) {
        throw new AssertionError("no channel was closed");
    }

    private static final class BothWays implements Watch {
        private final SelectableChannel channel;
        private Object state;

        BothWays(SelectableChannel channel) {
            this.channel = channel;
        }

        @Override
        public SelectableChannel channel() {
            return channel;
        }

        @Override
        public int descriptor() {
            throw new IllegalStateException();
        }

        @Override
        public boolean wantsRead() {
            return true;
        }

        @Override
        public boolean wantsWrite() {
            return true;
        }

        @Override
        public boolean wantsPeerClose() {
            return false;
        }

        @Override
        public boolean isEdgeTriggered() {
            return false;
        }

        @Override
        public Object attachment() {
            return state;
        }

        @Override
        public void attach(Object attachment) {
            state = attachment;
        }
    }
}
