package io.tickloop.it.scenario;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioFormatTest {
    @TempDir
    Path folder;

    @Test
    void allOfOurCasesAreRead() throws IOException {
        assertEquals(187, Scenario.readAll(Path.of("src/test/scenarios")).size());
    }

    @Test
    void aFolderWithNoCaseFails() throws IOException {
        Files.writeString(folder.resolve("empty.txt"), "# nothing\n");
        var error = assertThrows(IllegalArgumentException.class, () -> Scenario.readAll(folder));
        assertTrue(error.getMessage().startsWith("No *.txt file in"), error::getMessage);
    }

    @Test
    void aMismatchShowsTheFirstLineThatDiffers() {
        var error = assertThrows(
                AssertionError.class,
                () -> play("scenario x\ntimer t\nadd t 5\nrun\nexpect\n5 t timeout\n6 returned\n"));
        assertEquals(
                "case.txt:7: scenario x on defaults differs at trace line 2: expected <6 returned> but was <5 returned>",
                error.getMessage());
    }

    @Test
    void aRunThatWouldNeverEndIsAMismatch() {
        var error = assertThrows(
                AssertionError.class, () -> play("scenario x\ntimer t persist\nadd t 5\nrun\nexpect\n5 t timeout\n"));
        assertTrue(error.getMessage().endsWith("expected <(the end)> but was <10 t timeout>"), error::getMessage);
    }

    @Test
    void aBadStatementIsNamedWithItsLine() {
        var error = assertThrows(IllegalArgumentException.class, () -> play("scenario x\nadd u 5\nexpect\n0 returned"));
        assertEquals("case.txt:2: there is no event u: add u 5", error.getMessage());
    }

    @Test
    void spacesLetterCaseAndLineEndsDoNotMatter() throws IOException {
        assertEquals(
                List.of("5 t timeout", "5 returned"),
                play("Scenario x \r\n  Timer t\r\nadd\tt  5\r\nRUN\r\nexpect\r\n5 t timeout \r\n5 returned"));
    }

    private List<String> play(String text) throws IOException {
        Files.writeString(folder.resolve("case.txt"), text);
        Scenario scenario = Scenario.readAll(folder).getFirst();
        List<String> trace = Player.play(scenario, 0, builder -> builder);
        scenario.check(trace, "defaults");
        return trace;
    }
}
