package io.tickloop.bench.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverTest {
    @Test
    void withoutACompilerItSaysWhatToInstall(@TempDir Path directory) {
        Driver driver =
                new Driver("libev", List.of(), directory.resolve("missing-cc").toString(), directory);

        assertTrue(driver.whyUnavailable().orElseThrow().contains("a C compiler and libev-dev"));
        assertEquals("no libev", driver.version());
    }
}
