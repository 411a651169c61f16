package io.tickloop.testkit;

import static io.tickloop.testkit.Report.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a provider promises. */
abstract class BackendProviderCases extends BackendCases {

    BackendProviderCases(BackendConformance suite) {
        super(suite);
    }

    @Test
    @Checks(Rule.PROVIDER)
    void hasALowerCaseName() {
        String name = suite.provider().name();
        assertFalse(name.isBlank());
        assertEquals(name.toLowerCase(Locale.ROOT), name);
    }

    @Test
    @Checks(Rule.PROVIDER)
    void describesItselfTheSameEachTime() {
        BackendProvider first = suite.provider();
        BackendProvider second = suite.provider();
        assertEquals(first.name(), second.name());
        assertEquals(first.rank(), second.rank());
        assertEquals(Set.copyOf(first.features()), second.features());
    }

    @Test
    @Checks(Rule.PROVIDER)
    void opensIndependentBackends() throws IOException {
        Pipe pipe = channels.readablePipe();
        SuiteWatch watch = watch(pipe.source(), READ);
        try (Backend other = suite.provider().open()) {
            var same = new SuiteWatch(pipe.source());
            same.wants = Set.of(READ);
            other.watch(same);
            expectNow(watch, READ);
        }
        expectNow(watch, READ);
    }

    @Test
    @Checks(Rule.CLOSE)
    void closedBackendsKeepNoDescriptors() throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(descriptors), "this system does not list descriptors");
        int backends = 200;
        long before = count(descriptors);
        for (int i = 0; i < backends; i++) {
            suite.provider().open().close();
        }
        // The JVM's other threads open descriptors too.
        long growth = count(descriptors) - before;
        assertTrue(growth < backends / 2, () -> growth + " descriptors stayed open");
    }

    private static long count(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.count();
        }
    }
}
