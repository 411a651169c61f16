package io.tickloop.bench.plan;

import io.tickloop.bench.io.Chain;
import io.tickloop.bench.measure.Metric;
import java.time.Duration;
import java.util.List;

/** The row on bare I/O events. */
record IoRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        Chain job = new Chain(scale.of(1_000, 50), scale.of(100, 5), scale.of(150_000, 1_000), Duration.ofSeconds(30));
        String description = "1,000 socket pairs as descriptors, 100 active; pass a byte on";
        return List.of(new Row("io-chain-raw", description, contenders.onDescriptors(job), Metric.TIME).onNewHeap());
    }
}
