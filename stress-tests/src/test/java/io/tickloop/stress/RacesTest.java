package io.tickloop.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.stress.races.Races;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** jcstress needs seconds only to start, so the default build leaves races to the model checks. */
@Tag("long")
class RacesTest {
    private static final String FLAGS = "-Djava.io.tmpdir=.";

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void noRaceHasAForbiddenOutcome() throws Exception {
        // Half a second would do with both cores, but another module's tests run beside these.
        Program races = Program.run("races-short", FLAGS, Races.class, "short", "1", ".");

        assertEquals(0, races.exitCode(), races.output());
        assertTrue(races.output().contains("race tests passed"), races.output());
    }

    @Test
    void runningNoTestIsAFailure() throws Exception {
        Program races = Program.run("races-none", FLAGS, Races.class, "short", "1", "NoSuchRace");

        assertEquals(1, races.exitCode(), races.output());
        assertTrue(races.output().contains("no test matches"), races.output());
    }
}
