package io.tickloop.bench.measure;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs another process to its end. */
public final class Child {
    private static final long PATIENCE_MINUTES = 10;

    private Child() {}

    /** Returns the samples that the command prints, and passes its other output on. */
    public static List<Sample> samples(List<String> command) throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (String line : output(command)) {
            if (line.startsWith(Sample.PREFIX)) {
                samples.add(Sample.parse(line));
            } else {
                System.out.println(line);
            }
        }
        return samples;
    }

    /** Returns the lines of both its streams, or throws with them if it fails. */
    public static List<String> output(List<String> command) throws IOException {
        Path log = Files.createTempFile("tickloop-bench", ".log");
        try {
            int status = await(new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start());
            List<String> lines = Files.readAllLines(log);
            if (status != 0) {
                throw new IOException("exit status " + status + "\n" + String.join("\n", lines));
            }
            return lines;
        } finally {
            Files.delete(log);
        }
    }

    private static int await(Process process) throws IOException {
        try {
            if (!process.waitFor(PATIENCE_MINUTES, MINUTES)) {
                throw new IOException("not finished after " + PATIENCE_MINUTES + " minutes");
            }
            return process.exitValue();
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", interrupt);
        } finally {
            process.destroyForcibly();
        }
    }
}
