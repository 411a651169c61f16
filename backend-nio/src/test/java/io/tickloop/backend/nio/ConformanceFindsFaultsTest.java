package io.tickloop.backend.nio;

import static io.tickloop.backend.nio.FaultyBackend.Fault.CARRIER_PINNED;
import static io.tickloop.backend.nio.FaultyBackend.Fault.CLOSE_NEVER_REPORTED;
import static io.tickloop.backend.nio.FaultyBackend.Fault.DESCRIPTOR_HELD;
import static io.tickloop.backend.nio.FaultyBackend.Fault.INTERRUPT_IGNORED;
import static io.tickloop.backend.nio.FaultyBackend.Fault.LOST_WAKE;
import static io.tickloop.backend.nio.FaultyBackend.Fault.NONE;
import static io.tickloop.backend.nio.FaultyBackend.Fault.READINESS_AFTER_REMOVAL;
import static io.tickloop.backend.nio.FaultyBackend.Fault.RESULTS_CUT_SHORT;
import static io.tickloop.backend.nio.FaultyBackend.Fault.TIMEOUT_ROUNDED_DOWN;
import static io.tickloop.backend.nio.FaultyBackend.Fault.UNAVAILABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.testkit.BackendConformance;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Each fault fails the case of the suite that is meant for it, which names its rule and passes without the fault. */
@Tag("long")
class ConformanceFindsFaultsTest {
    /** A case runs on a thread of its own, which inherits this. */
    private static final ThreadLocal<FaultyBackend.Fault> FAULT = new InheritableThreadLocal<>();

    private static final List<Case> CASES = List.of(
            new Case(UNAVAILABLE, "Provider", "hasALowerCaseName", "Provider"),
            new Case(LOST_WAKE, "Waiting", "aWakeBeforeTheWaitEndsIt", "Wake"),
            new Case(INTERRUPT_IGNORED, "Waiting", "anInterruptEndsTheWait", "Interrupt"),
            new Case(CARRIER_PINNED, "VirtualThreads", "idleLoopsLeaveTheCarriersFree", "Virtual threads"),
            new Case(TIMEOUT_ROUNDED_DOWN, "Waiting", "shortTimeoutsDoNotSpin", "Timeout"),
            new Case(READINESS_AFTER_REMOVAL, "Readiness", "reportsNothingAfterUnwatch", "Sink"),
            new Case(RESULTS_CUT_SHORT, "Readiness", "reportsEveryReadyWatchHoweverMany", "Readiness"),
            new Case(CLOSE_NEVER_REPORTED, "Closing", "reportsAClosedChannelInsteadOfItsReadiness", "Closed channel"),
            new Case(DESCRIPTOR_HELD, "Closing", "flushReleasesAChannelClosedAfterUnwatch", "Flush"),
            new Case(READINESS_AFTER_REMOVAL, "GivingBack", "aChannelMayBlockOnceUnwatched", "Unwatch"),
            new Case(DESCRIPTOR_HELD, "GivingBack", "aListeningPortIsFreeAfterFlushAndClose", "Flush"));

    private record Case(FaultyBackend.Fault fault, String group, String test, String rule) {}

    /** Several cases fail only when the suite's patience runs out, so all run side by side. */
    @TestFactory
    List<DynamicTest> aFaultFailsTheSuite() {
        return CASES.stream().map(ConformanceFindsFaultsTest::start).toList();
    }

    private static DynamicTest start(Case tried) {
        var check = new FutureTask<>(() -> check(tried), true);
        new Thread(check).start();
        return DynamicTest.dynamicTest(tried.toString(), () -> check.get(60, TimeUnit.SECONDS));
    }

    private static void check(Case tried) {
        assertEquals(1, run(NONE, tried.group, tried.test).getTestsSucceededCount());

        TestExecutionSummary faulty = run(tried.fault, tried.group, tried.test);
        assertEquals(1, faulty.getTestsFailedCount());
        String message = assertInstanceOf(
                        AssertionError.class, faulty.getFailures().get(0).getException())
                .getMessage();
        assertTrue(message.startsWith("Broken rule \"" + tried.rule + "\""), message);
    }

    private static TestExecutionSummary run(FaultyBackend.Fault added, String group, String test) {
        FAULT.set(added);
        var selector = DiscoverySelectors.selectNestedMethod(
                List.of(FaultySuite.class.getName()), BackendConformance.class.getName() + "$" + group, test);
        var listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selector)
                                .build(),
                        listener);
        return listener.getSummary();
    }

    static final class FaultySuite extends BackendConformance implements BackendProvider {
        @Override
        protected BackendProvider provider() {
            return this;
        }

        @Override
        public String name() {
            return "faulty";
        }

        @Override
        public int rank() {
            return 0;
        }

        @Override
        public Optional<String> whyUnavailable() {
            return FAULT.get() == UNAVAILABLE ? Optional.of("it says so") : Optional.empty();
        }

        @Override
        public Backend open() throws IOException {
            return new FaultyBackend(new NioBackendProvider().open(), FAULT.get());
        }
    }
}
