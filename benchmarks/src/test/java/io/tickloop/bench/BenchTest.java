package io.tickloop.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Plan;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Scale;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    @TempDir
    Path target;

    @Test
    void forksTheContendersAndWritesTheFiles() throws Exception {
        Bench bench = new Bench(List.of("--brief", "--rows=churn", "--peers=tickloop-core,fork-join-pool"), target);

        assertTrue(bench.run(target));

        assertTrue(Files.readString(target.resolve("results.md")).contains("not all peers ran"));
        assertFalse(Files.readString(target.resolve("results.md")).contains("Target"));
        assertTrue(Files.readString(target.resolve("targets.md")).contains("churn-1m"));
        assertTrue(Files.readString(target.resolve("results.csv")).contains("\nchurn-1m,fork-join-pool,CPU,ns,"));
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(target.resolve("results.svg").toFile());
        assertEquals(2, chart.getElementsByTagName("line").getLength());
    }

    @Test
    void namesTolerateCaseAndSpacesAndMayNameAFamily() {
        Selection selection = select(" Reset 1M, PRODUCERS ,", "");

        assertEquals(
                List.of("reset-1m", "producers-1", "producers-4"),
                selection.rows().stream().map(Row::name).toList());
    }

    @Test
    void tickloopRunsBesideThePeersThatAreNamed() {
        Selection selection = select("churn-1m", "libev");

        assertEquals(
                List.of("tickloop-core", "tickloop-linux", "tickloop-linux-heap", "libev"),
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
