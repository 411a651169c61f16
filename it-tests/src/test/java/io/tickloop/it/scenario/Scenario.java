package io.tickloop.it.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A script and the trace that it must produce. The README beside the files has the format. */
record Scenario(Line title, List<Line> statements, List<Line> expected) {
    /** A line with its spaces and letter case evened out, and where it stands. */
    record Line(String text, String place) {
        IllegalArgumentException error(String problem) {
            return new IllegalArgumentException(place + ": " + problem + ": " + text);
        }
    }

    static List<Scenario> readAll(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(folder + " is not a folder");
        }
        List<Scenario> all = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path file : entries.filter(Scenario::isTextFile).sorted().toList()) {
                all.addAll(read(file));
            }
        }
        if (all.isEmpty()) {
            throw new IllegalArgumentException("No *.txt file in " + folder + " has a scenario");
        }
        return all;
    }

    private static boolean isTextFile(Path file) {
        return file.getFileName().toString().toLowerCase(Locale.ROOT).endsWith(".txt");
    }

    private static List<Scenario> read(Path file) throws IOException {
        List<Scenario> scenarios = new ArrayList<>();
        List<String> lines = Files.readAllLines(file);
        List<Line> section = null;
        for (int i = 0; i < lines.size(); i++) {
            String text = lines.get(i).strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
            var line = new Line(text, file.getFileName() + ":" + (i + 1));
            if (text.startsWith("#")) {
                continue;
            }
            if (text.startsWith("scenario ")) {
                scenarios.add(new Scenario(line, new ArrayList<>(), new ArrayList<>()));
                section = scenarios.getLast().statements;
            } else if (text.isEmpty()) {
                section = scenarios.isEmpty() || scenarios.getLast().expected.isEmpty() ? section : null;
            } else if (section == null) {
                throw line.error("expected \"scenario NAME\"");
            } else if (text.equals("expect")) {
                section = scenarios.getLast().expected;
            } else {
                section.add(line);
            }
        }
        for (Scenario scenario : scenarios) {
            if (scenario.expected.isEmpty()) {
                throw scenario.title.error("no trace is expected");
            }
        }
        return scenarios;
    }

    /** Fails with the first line that differs. */
    void check(List<String> trace, String setup) {
        for (int i = 0; i < Math.max(trace.size(), expected.size()); i++) {
            String wanted = i < expected.size() ? expected.get(i).text() : "(the end)";
            String got = i < trace.size() ? trace.get(i) : "(the end)";
            if (!wanted.equals(got)) {
                String place = expected.get(Math.min(i, expected.size() - 1)).place();
                throw new AssertionError("%s: %s on %s differs at trace line %d: expected <%s> but was <%s>"
                        .formatted(place, this, setup, i + 1, wanted, got));
            }
        }
    }

    @Override
    public String toString() {
        return title.text();
    }
}
