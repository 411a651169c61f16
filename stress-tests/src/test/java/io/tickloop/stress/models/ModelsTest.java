package io.tickloop.stress.models;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has Lincheck run each {@link Model} through its interleavings, those with the fewest switches between threads first.
 * It takes memory to be sequentially consistent, so fences are left to the jcstress tests.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ModelsTest {
    /** Classes in which no two threads meet, or only to count. A switch in one of them would show nothing new. */
    private static final Pattern UNSHARED = Pattern.compile("io\\.tickloop\\.(timer\\..*|spi\\.TimerNode|core\\.("
            + "monitor\\..*|support\\.(?!PaddedLong|Pauses|JvmExit|Errors).*|Agenda.*|Segments|Hooks))");

    /**
     * Which operations race.
     *
     * @param setUp the operations that come first, between spaces
     * @param threads those of each thread
     */
    record Scenario(Class<? extends Model> model, String setUp, List<String> threads) {
        Scenario(Class<? extends Model> model, String setUp, String... threads) {
            this(model, setUp, List.of(threads));
        }

        @Override
        public String toString() {
            return model.getSimpleName() + ": " + setUp + " " + threads;
        }
    }

    static Stream<Scenario> all() {
        return Stream.of(
                new Scenario(StateWordModel.class, "", "turn", "cancel"),
                new Scenario(StateWordModel.class, "", "turn", "postpone"),
                new Scenario(StateWordModel.class, "", "turn", "cancel bringForward"),
                new Scenario(StateWordModel.class, "", "turn", "cancel", "postpone"),
                new Scenario(WakeUpModel.class, "", "run", "execute"),
                new Scenario(WakeUpModel.class, "", "run", "add"),
                new Scenario(WakeUpModel.class, "", "run", "activate"),
                new Scenario(WakeUpModel.class, "", "run", "exit"),
                new Scenario(ExecutorModel.class, "", "schedule cancel", "shutdownNow"),
                new Scenario(ExecutorModel.class, "", "submit", "shutdown", "turn"),
                new Scenario(ExecutorModel.class, "", "submit cancel", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "submit", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "scheduleDue", "cancel shutdown", "turn"),
                new Scenario(ExecutorModel.class, "scheduleDue", "cancel", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "", "execute turn", "shutdownNow"),
                new Scenario(ExecutorModel.class, "", "execute turn", "shutdown"),
                new Scenario(WorkersModel.class, "", "submit serve", "shutdownNow"),
                new Scenario(WorkersModel.class, "scheduleDue", "turn serve", "cancel shutdown"),
                new Scenario(PeriodicModel.class, "", "turn", "cancel"),
                new Scenario(PeriodicModel.class, "turn", "serve", "shutdown"),
                new Scenario(PeriodicModel.class, "turn", "serve", "cancel turn"),
                new Scenario(CloseModel.class, "", "close", "onClose"),
                new Scenario(CloseModel.class, "execute", "close", "execute"),
                new Scenario(CloseModel.class, "", "close", "submit"),
                new Scenario(CloseModel.class, "", "close", "schedule"),
                new Scenario(CloseModel.class, "", "close", "delay"));
    }

    @Test
    void noPromiseIsBrokenInTheFirstInterleavingsOfOneRace() {
        check(new Scenario(StateWordModel.class, "", "turn", "cancel"), 80);
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("all")
    void noPromiseIsBroken(Scenario scenario) {
        check(scenario, Integer.getInteger("models.interleavings", 400));
    }

    private static void check(Scenario scenario, int interleavings) {
        Class<?> model = scenario.model();
        List<List<Actor>> threads =
                scenario.threads().stream().map(names -> actors(model, names)).toList();
        new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(interleavings)
                .verifier(EpsilonVerifier.class) // The operations return nothing: the model judges for itself.
                .minimizeFailedScenario(false)
                // By default it takes some of the engine's counted loops for waits, and always switches threads there.
                // It then never lets a close run to its end while the other thread stands still.
                .enableAwaitLoopsAnalysis(false)
                .loopIterationsBeforeThreadSwitch(100)
                .loopBound(1000)
                .addGuarantee(forClasses(ModelsTest::sharesNothing).allMethods().ignore())
                .addCustomScenario(new ExecutionScenario(actors(model, scenario.setUp()), threads, List.of(), null))
                .check(model);
    }

    private static boolean sharesNothing(String className) {
        return UNSHARED.matcher(className).matches();
    }

    private static List<Actor> actors(Class<?> model, String names) {
        return Stream.of(names.split(" "))
                .filter(name -> !name.isEmpty())
                .map(name -> actor(model, name))
                .toList();
    }

    private static Actor actor(Class<?> model, String name) {
        try {
            return new Actor(model.getMethod(name), List.of());
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(model + " has no operation " + name, e);
        }
    }
}
