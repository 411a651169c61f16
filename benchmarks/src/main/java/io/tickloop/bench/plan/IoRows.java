package io.tickloop.bench.plan;

import io.tickloop.bench.io.Chain;
import io.tickloop.bench.measure.Metric;
import java.time.Duration;
import java.util.List;

/** The rows on bare I/O events. */
record IoRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        Chain job = new Chain(scale.of(1_000, 50), scale.of(100, 5), scale.of(150_000, 1_000), Duration.ofSeconds(30));
        return List.of(
                chain("io-chain-channels", "channels", contenders.onChannels(job)),
                chain("io-chain-raw", "descriptors", contenders.onDescriptors(job)));
    }

    private static Row chain(String name, String kind, List<Contender> field) {
        return new Row(name, "1,000 socket pairs as " + kind + ", 100 active; pass a byte on", field, Metric.TIME);
    }
}
