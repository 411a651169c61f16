package io.tickloop.it.scenario;

import io.tickloop.EventBase;
import io.tickloop.it.support.Backends;
import io.tickloop.spi.TimerQueueProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays every scenario on every backend and timer queue, with and without {@code timer-common}. */
class ScenarioTest {
    private static final long SECOND = 1_000_000_000;

    static List<Scenario> scenarios() throws IOException {
        String folder = System.getProperty("scenarios");
        return Scenario.readAll(
                folder == null
                        ? Path.of("src/test/scenarios")
                        : Path.of(System.getProperty("invoked.in", "")).resolve(folder.strip()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void producesItsTrace(Scenario scenario) throws IOException {
        for (String backend : Backends.all()) {
            for (String queue : List.of("heap", "wheel")) {
                String setup = backend + " with the " + queue;
                check(scenario, setup + " and common timeouts", 0, builder -> builder.backend(backend)
                        .timerQueue(queue));
                check(scenario, setup + " alone", 0, builder -> builder.backend(backend)
                        .timerQueue(provider(queue)::create));
            }
        }
        for (long origin : new long[] {Long.MIN_VALUE, -SECOND / 2, Long.MAX_VALUE - SECOND / 2}) {
            check(scenario, "a clock that starts at " + origin, origin, builder -> builder);
        }
    }

    private static void check(Scenario scenario, String label, long origin, UnaryOperator<EventBase.Builder> setup)
            throws IOException {
        scenario.check(Player.play(scenario, origin, setup), label);
    }

    private static TimerQueueProvider provider(String name) {
        return ServiceLoader.load(TimerQueueProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
