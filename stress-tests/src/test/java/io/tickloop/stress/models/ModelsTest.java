package io.tickloop.stress.models;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.core.Lanes;
import io.tickloop.core.LoopLockModel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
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
    record Scenario(Class<?> model, String setUp, List<String> threads) {
        Scenario(Class<?> model, String setUp, String... threads) {
            this(model, setUp, List.of(threads));
        }

        @Override
        public String toString() {
            return model.getSimpleName() + ": " + setUp + " " + threads;
        }
    }

    static Stream<Scenario> all() {
        return Stream.of(wordOfEvents(), wordOfTasks(), lock(), lanes(), wakeUp(), close())
                .flatMap(List::stream)
                .filter(scenario -> scenario.toString().contains(System.getProperty("models.only", "")));
    }

    private static List<Scenario> wordOfEvents() {
        return List.of(
                new Scenario(StateWordModel.class, "due", "turn", "cancel"),
                new Scenario(StateWordModel.class, "due", "turn", "postpone"),
                new Scenario(StateWordModel.class, "due", "turn", "cancel bringForward"),
                new Scenario(StateWordModel.class, "due", "turn", "cancel", "postpone"),
                new Scenario(StateWordModel.class, "unseen", "turn", "cancel"),
                new Scenario(StateWordModel.class, "unseen", "turn", "cancel bringForward"),
                new Scenario(IdleModel.class, "", "add", "addAndTurn"),
                new Scenario(IdleModel.class, "persistent", "add", "turn addAndTurn"),
                new Scenario(IdleModel.class, "", "add", "addAndCloseWhenIdle"),
                new Scenario(WallModel.class, "", "add", "activate"),
                new Scenario(WallModel.class, "", "add activate", "turn"),
                new Scenario(PersistentModel.class, "", "everyTwo", "everyThree"),
                new Scenario(PersistentModel.class, "due", "turn", "everyTwo"));
    }

    private static List<Scenario> wordOfTasks() {
        return List.of(
                new Scenario(ExecutorModel.class, "", "schedule cancel", "shutdownNow"),
                new Scenario(ExecutorModel.class, "", "submit", "shutdown", "turn"),
                new Scenario(ExecutorModel.class, "", "submit cancel", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "submit", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "scheduleDue", "cancel shutdown", "turn"),
                new Scenario(ExecutorModel.class, "scheduleDue", "cancel", "shutdownNow", "turn"),
                new Scenario(ExecutorModel.class, "", "execute turn", "shutdownNow"),
                new Scenario(ExecutorModel.class, "", "execute turn", "shutdown"),
                new Scenario(ExecutorModel.class, "schedule", "turn", "cancel shutdown"),
                new Scenario(ExecutorModel.class, "submit", "turn", "interrupt shutdown"),
                new Scenario(ExecutorModel.class, "scheduleDue", "turn", "runFuture shutdown"),
                new Scenario(WorkersModel.class, "", "submit serve", "shutdownNow"),
                new Scenario(WorkersModel.class, "scheduleDue", "turn serve", "cancel shutdown"),
                new Scenario(PeriodicModel.class, "onLoop", "turn", "shutdown"),
                new Scenario(PeriodicModel.class, "onWorker", "turn", "cancel"),
                new Scenario(PeriodicModel.class, "onWorker turn", "serve", "shutdown"),
                new Scenario(PeriodicModel.class, "onWorker turn", "serve", "cancel turn"));
    }

    private static List<Scenario> lock() {
        return List.of(
                new Scenario(LoopLockModel.class, "", "loop", "guest"),
                new Scenario(LoopLockModel.class, "", "guest", "guest"),
                new Scenario(LoopLockModel.class, "", "loop", "guest", "impatientGuest"),
                new Scenario(GuestModel.class, "", "turn", "cancelAndWait"),
                new Scenario(GuestModel.class, "", "turn", "shutdownNow"));
    }

    private static List<Scenario> lanes() {
        return List.of(
                new Scenario(LimitModel.class, "", "flood", "flood"),
                new Scenario(LimitModel.class, "", "execute", "flood"),
                new Scenario(LimitModel.class, "", "churn", "churn"),
                new Scenario(LimitModel.class, "", "churn", "turn"),
                new Scenario(TaskLaneModel.class, "", "cancelAndExecute", "turn"),
                new Scenario(TaskLaneModel.class, "execute", "shutdown", "execute"),
                new Scenario(TaskLaneModel.class, "execute", "shutdown", "turn"));
    }

    private static List<Scenario> wakeUp() {
        return List.of(
                new Scenario(WakeUpModel.class, "", "run", "execute"),
                new Scenario(WakeUpModel.class, "", "run", "add"),
                new Scenario(WakeUpModel.class, "", "run", "activate"),
                new Scenario(WakeUpModel.class, "", "run", "exit"),
                new Scenario(WakeUpModel.class, "", "run", "schedule"),
                new Scenario(WakeUpModel.class, "shareOneLane", "scheduleFar", "add", "run"),
                new Scenario(WakeUpModel.class, "fillTimerLane", "add", "catchUpAndRun"),
                new Scenario(WakeUpModel.class, "fillTaskLane", "execute", "catchUpAndRun"),
                new Scenario(RestModel.class, "", "run", "cancelFiled"),
                new Scenario(RestModel.class, "", "run", "cancelUnseen"),
                new Scenario(RestModel.class, "", "run", "pileUp"),
                new Scenario(NapModel.class, "", "run", "cancelLast"));
    }

    private static List<Scenario> close() {
        return List.of(
                new Scenario(CloseModel.class, "", "close", "onClose"),
                new Scenario(CloseModel.class, "execute", "close", "execute"),
                new Scenario(CloseModel.class, "", "close", "submit"),
                new Scenario(CloseModel.class, "", "close", "schedule"),
                new Scenario(CloseModel.class, "", "close", "delay"),
                new Scenario(CloseModel.class, "fillTaskLane", "execute", "catchUpAndClose"),
                new Scenario(SameTaskModel.class, "", "close", "first", "second"),
                new Scenario(SameTaskModel.class, "holdUpClose first", "close", "second"),
                new Scenario(SameTaskModel.class, "throughExecutor", "close", "first", "second"));
    }

    @Test
    void aFullLaneIsOneOfferFromGrowing() {
        assertEquals(Model.FULL_LANE, Lanes.firstCapacity(), "the races' Rig has this number too");
    }

    /** It has no short form, since Lincheck needs several seconds to start. */
    @Tag("long")
    @ParameterizedTest
    @MethodSource("all")
    void noPromiseIsBroken(Scenario scenario) {
        Class<?> model = scenario.model();
        List<List<Actor>> threads =
                scenario.threads().stream().map(names -> actors(model, names)).toList();
        new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(Integer.getInteger("models.interleavings", 400))
                .verifier(NothingThrown.class)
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
        return UNSHARED.matcher(className).matches() || className.equals(OneStep.class.getName());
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
