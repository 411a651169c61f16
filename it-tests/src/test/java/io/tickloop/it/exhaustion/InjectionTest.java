package io.tickloop.it.exhaustion;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Makes each allocation of the engine and the timer queues fail in turn, in the course of a {@link BusyDay}. */
@Timeout(300)
class InjectionTest {
    private record Day(String timerQueue, boolean large) {}

    /** A place is tried in the first of these that reaches it, since a large day takes much longer. */
    private static final List<Day> DAYS =
            List.of(new Day("heap", false), new Day("wheel", false), new Day("heap", true), new Day("wheel", true));

    /** The paths of timers and tasks, and the timer queues, but for errors, text, and methods that only look. */
    private static final Pattern MUST_BE_TRIED = Pattern.compile("io\\.tickloop\\.(timer|core\\.("
            + "Activation|Agenda|Batch|ChangeLanes|Command|CoreEvent|Dispatcher|Engine|EventIndex|EventState|Fifo|Lane"
            + "|Level|Levels|Loop|Options|Segments|Sleep|SubmissionLimit|TaskState|Timers))\\."
            + "(?!.*(Exception|Error|String|StringBuilder)$)"
            + "(?!.*(forEach|[cC]heck|equals|hashCode|remaining|statistics|timeUntilNextWork)).*");

    @Tag("long")
    @Test
    void nothingIsLostWhereverMemoryRunsOut() throws Exception {
        var loader = new InstrumentingLoader();
        Set<String> tried = new HashSet<>();
        for (Day day : DAYS) {
            play(loader, day, "", 0, 0); // What is done once in a process is done now.
            play(loader, day, "", 0, 0);
            new TreeMap<>(Allocations.REACHED).forEach((place, visits) -> {
                if (tried.add(place)) {
                    play(loader, day, place, 1, 1);
                    if (!place.contains("<init>")) {
                        play(loader, day, place, (visits + 1) / 2, 6);
                    }
                }
            });
        }
        List<String> missed = loader.places.stream()
                .filter(place -> MUST_BE_TRIED.matcher(place).matches() && !tried.contains(place))
                .toList();
        assertEquals(List.of(), missed, "places that no day reaches");
        assertTrue(tried.size() > 150, () -> "only " + tried.size() + " places were found");
    }

    @SuppressWarnings("unchecked")
    private static void play(ClassLoader loader, Day day, String place, int visit, int failures) {
        Allocations.reset(place, visit, failures);
        try {
            var player = (BiConsumer<String, Boolean>)
                    loader.loadClass(BusyDay.class.getName()).getConstructor().newInstance();
            player.accept(day.timerQueue(), day.large());
        } catch (ReflectiveOperationException | RuntimeException | Error failure) {
            throw new AssertionError("Failures from visit " + visit + " on, at " + Allocations.FAILED, failure);
        }
    }
}
