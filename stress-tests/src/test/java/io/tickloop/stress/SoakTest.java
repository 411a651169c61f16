package io.tickloop.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.stress.soak.Soak;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class SoakTest {
    private static final String FLAGS = System.getProperty("soak.flags");

    /** It has no quicker form, since with fewer operations the timers' first growth looks like a leak. */
    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"nio", "epoll", "poll"})
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    void aShortSoakPasses(String backend) throws Exception {
        Program soak = Program.run("soak-" + backend, FLAGS, Soak.class, "6000000", backend, "heap,wheel");

        assertEquals(0, soak.exitCode(), soak.output());
        assertTrue(soak.output().contains("The soak passed"), soak.output());
    }

    @Test
    void anUnknownBackendFailsBeforeAnyRound() throws Exception {
        Program soak = Program.run("soak-unknown", FLAGS, Soak.class, "1000", "nio,abacus", "heap");

        assertEquals(1, soak.exitCode(), soak.output());
        assertTrue(soak.output().startsWith("The soak FAILED: There is no backend"), soak.output());
    }
}
