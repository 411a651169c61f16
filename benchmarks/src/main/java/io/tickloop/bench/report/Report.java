package io.tickloop.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A whole run.
 *
 * @param environment the hardware and the versions
 * @param notices who was left out or failed, and why
 */
public record Report(List<String> environment, List<RowResult> rows, List<String> notices) {
    static final String CHART = "results.svg";

    public void writeTo(Path directory) throws IOException {
        Files.createDirectories(directory);
        Files.writeString(directory.resolve("results.md"), Markdown.page(this));
        Files.writeString(directory.resolve("targets.md"), Markdown.targets(rows));
        Files.writeString(directory.resolve("results.csv"), Csv.render(this));
        Files.writeString(directory.resolve(CHART), Chart.render(this));
    }
}
