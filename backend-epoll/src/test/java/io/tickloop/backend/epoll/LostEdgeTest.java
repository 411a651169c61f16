package io.tickloop.backend.epoll;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.backend.cases.CountingSink;
import io.tickloop.backend.cases.ReadWatch;
import io.tickloop.backend.cases.TestLibc;
import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LostEdgeTest implements Backend.Sink {
    @Test
    void anEdgeThatAFailedWaitTookFromTheKernelIsReportedByTheNext() throws IOException {
        int ready = TestLibc.succeed("eventfd", 1, 0);
        try (Backend backend = new EpollBackendProvider().open()) {
            backend.watch(ReadWatch.raw(ready).edgeTriggered());
            assertThrows(StackOverflowError.class, () -> backend.await(0, this));
            var sink = new CountingSink();
            backend.await(0, sink);
            backend.await(0, sink);
            assertEquals(1, sink.reports);
        } finally {
            TestLibc.succeed("close", ready);
        }
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        throw new StackOverflowError();
    }

    @Override
    public void closed(Watch watch) {}
}
