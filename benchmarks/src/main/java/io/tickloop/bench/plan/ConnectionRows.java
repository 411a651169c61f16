package io.tickloop.bench.plan;

import static io.tickloop.bench.plan.Contenders.BOTH;
import static io.tickloop.bench.plan.Contenders.CORE;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.net.Broadcast;
import io.tickloop.bench.net.Download;
import io.tickloop.bench.net.Handshakes;
import io.tickloop.bench.net.Hello;
import io.tickloop.bench.net.Idle;
import io.tickloop.bench.net.Proxy;
import io.tickloop.bench.net.ShortConnections;
import io.tickloop.bench.net.Wire;
import java.time.Duration;
import java.util.List;

/** The rows on {@code event-net}. */
record ConnectionRows(Scale scale, Contenders contenders) {
    List<Row> all() {
        return List.of(
                cost(
                        "hello",
                        "64 connections, each with one small request in flight",
                        contenders.forConnections(requests(Wire.PLAIN, 1, 96_000), BOTH)),
                cost(
                        "pipelined",
                        "64 connections, each with 16 small requests in flight",
                        contenders.forConnections(requests(Wire.PLAIN, 16, 1_280_000), CORE)),
                cost(
                        "short-connections",
                        "accept a plain connection, answer one request and close",
                        contenders.forConnections(new ShortConnections(scale.of(5_000, 5)), CORE)),
                cost(
                        "proxy",
                        "1 GB through a proxy, half each way; for each kB",
                        contenders.forProxy(new Proxy(Wire.PLAIN, scale.of(1_000_000, 2_000)))),
                cost(
                        "download",
                        "send a file of 1 GB; for each kB",
                        contenders.forConnections(new Download(scale.of(1_000_000, 2_000)), CORE)),
                cost(
                        "broadcast",
                        "send the same 1 kB to 5,000 connections; for each of them",
                        contenders.forConnections(new Broadcast(scale.of(5_000, 5), scale.of(10, 2)), CORE)),
                idle(),
                tlsCost(
                        "hello-tls",
                        "hello over TLS 1.3",
                        contenders.forConnections(requests(Wire.TLS, 1, 48_000), CORE)),
                tlsCost(
                        "proxy-tls",
                        "200 MB through a proxy that ends TLS, half each way; for each kB",
                        contenders.withBoringSsl(new Proxy(Wire.TLS, scale.of(200_000, 1_000)))),
                tlsCost(
                        "handshakes",
                        "connect, make a full TLS handshake, send one request and close",
                        contenders.withBoringSsl(new Handshakes(scale.of(200, 3)))));
    }

    private Hello requests(Wire wire, int depth, int count) {
        return new Hello(wire, scale.of(64, 4), depth, scale.of(count, 256));
    }

    private static Row cost(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.CPU).onNewHeap();
    }

    /** The JDK's TLS is much code, which takes the JIT longer, and it allocates enough to need a touched heap. */
    private static Row tlsCost(String name, String description, List<Contender> field) {
        return new Row(name, description, field, Metric.CPU)
                .with(new Rounds(1, Rounds.USUAL.span(), Duration.ofSeconds(5)));
    }

    private Row idle() {
        Idle job = new Idle(scale.of(9_000, 9), scale.of(1_000_000, 200_000));
        String description = "heap and direct memory for each of 9,000 idle connections that have carried 1 MB";
        return new Row("idle-connections", description, contenders.forConnections(job, CORE), Metric.FOOTPRINT)
                .with(Rounds.FIRST);
    }
}
