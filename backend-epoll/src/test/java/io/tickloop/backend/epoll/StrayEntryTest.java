package io.tickloop.backend.epoll;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.backend.cases.CountingSink;
import io.tickloop.backend.cases.ReadWatch;
import io.tickloop.backend.cases.TestLibc;
import io.tickloop.backend.posix.Resources;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A raw descriptor is closed before its removal arrives, while a duplicate keeps its file open and ready. */
@EnabledOnOs(OS.LINUX)
class StrayEntryTest {
    /** High enough that no other thread takes it while it is closed. */
    private static final int NUMBER = 901;

    private final CountingSink sink = new CountingSink();
    private final ReadWatch watch = ReadWatch.raw(NUMBER);
    private Backend backend;
    private int ready;
    private int silent;

    @BeforeEach
    void watchAndClose() throws IOException {
        backend = new EpollBackendProvider().open();
        ready = TestLibc.succeed("eventfd", 1, 0);
        silent = TestLibc.succeed("eventfd", 0, 0);
        TestLibc.succeed("dup2", ready, NUMBER);
        backend.watch(watch);
        TestLibc.succeed("close", NUMBER);
    }

    @AfterEach
    void close() throws IOException {
        backend.close();
        List.of(ready, silent, NUMBER).forEach(Resources::close);
    }

    @Test
    void doesNotMakeTheLoopSpin() throws IOException {
        backend.unwatch(watch);
        long deadline = System.nanoTime() + 20_000_000;
        for (int waits = 0; deadline - System.nanoTime() > 0; waits++) {
            assertTrue(waits < 30, "the loop spins");
            backend.await(deadline - System.nanoTime(), sink);
        }
        assertEquals(0, sink.reports);
    }

    @Test
    void isNotReportedToTheNumbersNextOwner() throws IOException {
        TestLibc.succeed("dup2", silent, NUMBER);
        backend.watch(watch);
        backend.await(0, sink);
        assertEquals(0, sink.reports);
        TestLibc.succeed("eventfd_write", silent, 1);
        backend.await(0, sink);
        assertEquals(1, sink.reports);
    }

    @Test
    void takesNoWatchsPlaceAmongTheResults() throws IOException {
        backend.unwatch(watch);
        backend.wake();
        ReadWatch other = ReadWatch.raw(ready);
        backend.watch(other);
        backend.await(0, sink);
        assertEquals(1, sink.reports);
        assertSame(other, sink.last);
    }

    @Test
    void isTakenOverWhenItsFileReturnsToTheNumber() throws IOException {
        backend.unwatch(watch);
        TestLibc.succeed("dup2", ready, NUMBER);
        backend.watch(watch);
        backend.await(0, sink);
        assertEquals(1, sink.reports);
    }
}
