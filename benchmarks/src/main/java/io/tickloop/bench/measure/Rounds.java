package io.tickloop.bench.measure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** How many rounds are thrown away, and how many count after those. */
public record Rounds(int warmUp, int measured) {
    /** Runs and closes the workload. */
    public List<Sample> run(Workload workload) throws IOException {
        try (workload) {
            List<Sample> samples = new ArrayList<>();
            for (int round = 0; round < warmUp + measured; round++) {
                samples.add(workload.round());
            }
            workload.verify();
            return samples.subList(warmUp, samples.size());
        }
    }
}
