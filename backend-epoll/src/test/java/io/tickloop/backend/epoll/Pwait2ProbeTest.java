package io.tickloop.backend.epoll;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.backend.cases.CountingSink;
import io.tickloop.backend.cases.TestLibc;
import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.Multiplexer;
import io.tickloop.backend.posix.PosixBackend;
import io.tickloop.spi.Backend;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The probe, against a kernel that really refuses: a thread of the test's own gives up the call with seccomp(2). */
@EnabledOnOs(OS.LINUX)
class Pwait2ProbeTest {
    private static final int PR_SET_SECCOMP = 22;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int SECCOMP_MODE_FILTER = 2;
    private static final long SYS_EPOLL_PWAIT2 = 441;

    @ParameterizedTest
    @ValueSource(
            ints = {
                /* EPERM */
                1, /* ENOSYS */
                38
            })
    void fallsBackWhenTheKernelRefuses(int errno) throws Exception {
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            assumeTrue(thread.submit(() -> refusePwait2(errno)).get(), "this kernel has no seccomp filters");
            assertInstanceOf(
                    TimerfdMultiplexer.class,
                    thread.submit(Pwait2ProbeTest::openAndWait).get());
        }
    }

    private static Multiplexer openAndWait() throws IOException {
        List<Multiplexer> opened = new ArrayList<>();
        Multiplexer.Factory noting = (resources, wake, timer) -> {
            opened.add(EpollMultiplexer.factory(EpollCalls::canWaitNanos).open(resources, wake, timer));
            return opened.getLast();
        };
        try (Backend backend = PosixBackend.open(noting)) {
            backend.await(100_000, new CountingSink());
        }
        return opened.getLast();
    }

    private static boolean refusePwait2(int errno) {
        long loadCallNumber = 0x20;
        long skipUnlessPwait2 = 0x15 | (1L << 24) | (SYS_EPOLL_PWAIT2 << 32);
        long refuse = 0x06 | ((0x00050000L | errno) << 32);
        long allow = 0x06 | (0x7FFF0000L << 32);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment filter =
                    arena.allocateFrom(ValueLayout.JAVA_LONG, loadCallNumber, skipUnlessPwait2, refuse, allow);
            MemorySegment program = arena.allocateFrom(ValueLayout.JAVA_LONG, 4, filter.address());
            TestLibc.succeed("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            return (int) TestLibc.call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address(), 0, 0) == 0;
        }
    }
}
