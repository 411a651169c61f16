package io.tickloop.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    @TempDir
    Path target;

    @Tag("long")
    @Test
    void forksTheContendersAndWritesTheTables() throws Exception {
        var arguments = List.of("--brief", "--rows=burst", "--peers=hashed-wheel-timer", "--processes=2");

        assertTrue(new Bench(arguments, target).run(target));

        String page = Files.readString(target.resolve("results.md"));
        assertTrue(page.contains("M/s, hashed-wheel-timer (not all peers ran)"), page);
        assertTrue(page.contains("| Add and fire a burst from another thread | "), page);
        assertTrue(page.contains("processes for each contender: 2"), page);
    }

    @Test
    void thereAreThreeProcessesUnlessANumberSaysOtherwise() {
        assertEquals(3, processes("--processes="));
        assertEquals(5, processes("--processes=5"));
        assertThrows(UsageException.class, () -> processes("--processes=0"));
    }

    private static int processes(String argument) {
        return Options.parse(List.of(argument), List.of("--processes")).processes();
    }

    @Test
    void namesTolerateCaseAndSpacesAndMayNameAFamily() {
        Selection selection = select(" Reset 1M, PRODUCERS ,", "");

        assertEquals(
                List.of("reset-1m", "producers-1", "producers-2", "producers-virtual"),
                selection.rows().stream().map(Row::name).toList());
    }

    @Test
    void tickloopRunsBesideThePeersThatAreNamed() {
        Selection selection = select("expire-1m", "libev");

        assertEquals(
                List.of("tickloop-core", "tickloop-channel", "tickloop-heap", "libev"),
                selection.contendersOf(selection.rows().getFirst()).stream()
                        .map(Contender::name)
                        .toList());
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertTrue(assertThrows(UsageException.class, () -> select("bust", ""))
                .getMessage()
                .contains("burst"));
        assertTrue(assertThrows(UsageException.class, () -> select("", "nety"))
                .getMessage()
                .contains("netty-nio"));
    }

    private Selection select(String rows, String peers) {
        return Selection.of(new Plan(Scale.BRIEF, target).rows(), rows, peers);
    }
}
