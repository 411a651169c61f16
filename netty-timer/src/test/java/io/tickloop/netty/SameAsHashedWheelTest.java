package io.tickloop.netty;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import io.netty.util.Version;
import io.tickloop.EventBase;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class SameAsHashedWheelTest {
    @Test
    @EnabledIfSystemProperty(named = "expected.netty", matches = ".+")
    void nettyIsTheVersionThatTheBuildAskedFor() {
        String expected = System.getProperty("expected.netty");
        assertEquals(expected, Version.identify().get("netty-common").artifactVersion());
        assertEquals(expected.startsWith("4.2."), TimerContract.NETTY_TELLS_OF_CANCELS);
    }

    @Nested
    class HashedWheel extends TimerContract {
        @Override
        Timer newTimer() {
            return new HashedWheelTimer(1, MILLISECONDS);
        }

        @Override
        Timer newTimer(long maxPendingTimeouts, Executor taskExecutor) {
            return new HashedWheelTimer(
                    Executors.defaultThreadFactory(), 1, MILLISECONDS, 512, false, maxPendingTimeouts, taskExecutor);
        }
    }

    @Nested
    class OwnBase extends TimerContract {
        @Override
        Timer newTimer() {
            return new TickloopTimer();
        }

        @Override
        Timer newTimer(long maxPendingTimeouts, Executor taskExecutor) {
            return new TickloopTimer(maxPendingTimeouts, taskExecutor);
        }
    }

    @Nested
    class GivenBase extends TimerContract {
        @AutoClose
        private final EventBase base = EventBase.create().start();

        @Override
        Timer newTimer() {
            return new TickloopTimer(base);
        }

        @Override
        Timer newTimer(long maxPendingTimeouts, Executor taskExecutor) {
            return new TickloopTimer(base, maxPendingTimeouts, taskExecutor);
        }
    }
}
