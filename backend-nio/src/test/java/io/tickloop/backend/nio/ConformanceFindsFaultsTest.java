package io.tickloop.backend.nio;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.testkit.BackendConformance;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Each fault fails the case of the suite that is meant for it, and that case passes without the fault. */
class ConformanceFindsFaultsTest {
    private static volatile FaultyBackend.Fault fault = FaultyBackend.Fault.NONE;

    @ParameterizedTest
    @CsvSource({
        "UNAVAILABLE, Provider, hasALowerCaseName",
        "LOST_WAKE, Waiting, aWakeBeforeTheWaitEndsIt",
        "TIMEOUT_ROUNDED_DOWN, Waiting, shortTimeoutsDoNotSpin",
        "READINESS_AFTER_REMOVAL, Readiness, reportsNothingAfterUnwatch",
        "RESULTS_CUT_SHORT, Readiness, reportsEveryReadyWatchHoweverMany",
        "CLOSE_NEVER_REPORTED, Closing, reportsAClosedChannelInsteadOfItsReadiness",
        "DESCRIPTOR_HELD, Closing, flushReleasesAChannelClosedAfterUnwatch"
    })
    void aFaultFailsTheSuite(FaultyBackend.Fault added, String group, String test) {
        assertEquals(1, run(FaultyBackend.Fault.NONE, group, test).getTestsSucceededCount());

        TestExecutionSummary faulty = run(added, group, test);
        assertEquals(1, faulty.getTestsFailedCount());
        assertInstanceOf(AssertionError.class, faulty.getFailures().get(0).getException());
    }

    private static TestExecutionSummary run(FaultyBackend.Fault added, String group, String test) {
        fault = added;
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
            return fault == FaultyBackend.Fault.UNAVAILABLE ? Optional.of("it says so") : Optional.empty();
        }

        @Override
        public Backend open() throws IOException {
            return new FaultyBackend(new NioBackendProvider().open(), fault);
        }
    }
}
