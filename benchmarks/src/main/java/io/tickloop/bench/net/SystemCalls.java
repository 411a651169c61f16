package io.tickloop.bench.net;

import io.tickloop.bench.measure.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/**
 * Linux's counts of a thread's calls of read(2) and write(2), which are what the JDK's channels use. They leave
 * out recv(2) and send(2), and so say nothing about Netty's native transport.
 */
record SystemCalls(long reads, long writes) {
    private static final Path OWN_THREAD = Path.of("/proc/thread-self");

    static boolean areCounted() {
        return Files.isReadable(OWN_THREAD.resolve("io"));
    }

    /** Finds the counts of an executor's one thread, so that reading them is no work of that thread. */
    static Path fileOf(Executor executor) {
        FutureTask<Path> directory = new FutureTask<>(OWN_THREAD::toRealPath);
        executor.execute(directory);
        return Check.completes(directory).resolve("io");
    }

    static SystemCalls read(Path file) throws IOException {
        List<String> words = List.of(Files.readString(file).split("\\s+"));
        return new SystemCalls(after("syscr:", words), after("syscw:", words));
    }

    double writesForEachReadSince(SystemCalls start) {
        return (double) (writes - start.writes) / Math.max(1, reads - start.reads);
    }

    private static long after(String label, List<String> words) {
        return Long.parseLong(words.get(words.indexOf(label) + 1));
    }
}
