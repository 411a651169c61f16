package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Group.only;

import io.tickloop.bench.io.Chain;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import java.time.Duration;
import java.util.List;

/** The rows on bare I/O events. */
record IoRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        return List.of(channelChain(), descriptorChain(), besideIdle());
    }

    private Chain chain() {
        return new Chain(scale.of(1_000, 50), scale.of(100, 5), scale.of(150_000, 1_000), Duration.ofSeconds(30));
    }

    private Row channelChain() {
        return new Row(
                        "io-chain-channels",
                        "1,000 socket pairs as channels, 100 active; pass a byte on",
                        Metric.TIME,
                        contenders.onChannels(chain()))
                .beats(Group.JVM, 0.95);
    }

    private Row descriptorChain() {
        return new Row(
                        "io-chain-raw",
                        "1,000 socket pairs as descriptors, 100 active; pass a byte on",
                        Metric.TIME,
                        contenders.onDescriptors(chain()))
                .beats(Group.LIBEVENT, 0.95)
                .allocatesNothing();
    }

    /** One byte travels, so each operation is a whole turn of the loop. */
    private Row besideIdle() {
        Chain job = new Chain(10, 1, scale.of(100_000, 1_000), Duration.ofHours(1));
        return new Row(
                        "idle-9k",
                        "a turn that serves one connection, beside 9,000 idle ones",
                        Metric.TIME,
                        contenders.besideIdle(job, scale.of(9_000, 50)))
                .compares(Group.CORE, only(Setup.CORE))
                .compares(Group.LINUX, only(Setup.LINUX));
    }
}
