package io.tickloop.bench.plan;

import static io.tickloop.bench.net.Wire.PLAIN;
import static io.tickloop.bench.net.Wire.TLS;
import static io.tickloop.bench.plan.Group.JVM;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Rounds;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.net.Handshakes;
import io.tickloop.bench.net.Hello;
import io.tickloop.bench.net.Idle;
import io.tickloop.bench.net.Proxy;
import io.tickloop.bench.net.Wire;
import java.util.List;

/** The rows on {@code event-net}. */
record ConnectionRows(Scale scale, Contenders contenders) {
    /** The loop also writes and reads now and then to wake itself. */
    private static final double ONE_WRITE = 1.01;

    /** Tables that grow in steps blur the size of a connection by less than this, and any useful buffer is larger. */
    private static final int NO_BUFFER_BYTES = 256;

    /** The compiler competes with the server and the client for the cores, so it needs longer than in other rows. */
    private static final Conditions SLOW_TO_WARM = new Conditions(new Rounds(5, 5), List.of());

    List<Row> all() {
        return List.of(hello(), pipelined(), proxy(), idle(), helloTls(), proxyTls(), handshakes(), idleTls());
    }

    private Hello requests(Wire wire, int depth, int count) {
        return new Hello(wire, scale.of(64, 4), depth, scale.of(count, 256));
    }

    private Row hello() {
        List<Contender> field = contenders.forConnections(requests(PLAIN, 1, 96_000));
        return new Row("hello", "64 connections, each with one small request in flight", Metric.CPU, field)
                .under(SLOW_TO_WARM)
                .beats(JVM, 1.05)
                .allocatesNothingOnEpoll();
    }

    private Row pipelined() {
        List<Contender> field = contenders.forConnections(requests(PLAIN, 16, 1_280_000));
        return new Row("pipelined", "64 connections, each with 16 small requests in flight", Metric.CPU, field)
                .under(SLOW_TO_WARM)
                .beats(JVM, 1.05)
                .limits(Metric.WRITES, ONE_WRITE, "one write for each read");
    }

    private Row proxy() {
        List<Contender> field = contenders.forProxy(new Proxy(PLAIN, scale.of(1_000_000, 2_000)));
        return new Row("proxy", "1 GB through a proxy, half each way; for each kB", Metric.CPU, field).beats(JVM, 1);
    }

    private Row helloTls() {
        List<Contender> field = contenders.forTls(requests(TLS, 1, 48_000));
        return new Row("hello-tls", "hello over TLS 1.3", Metric.CPU, field)
                .under(SLOW_TO_WARM)
                .beats(JVM, 1.1);
    }

    private Row proxyTls() {
        List<Contender> field = contenders.forTls(new Proxy(TLS, scale.of(200_000, 1_000)));
        return new Row(
                        "proxy-tls",
                        "200 MB through a proxy that ends TLS, half each way; for each kB",
                        Metric.CPU,
                        field)
                .under(SLOW_TO_WARM)
                .beats(JVM, 1);
    }

    private Row handshakes() {
        List<Contender> field = contenders.forTls(new Handshakes(scale.of(200, 3)));
        return new Row(
                        "handshakes",
                        "connect, make a full TLS handshake, send one request and close",
                        Metric.CPU,
                        field)
                .under(SLOW_TO_WARM)
                .beats(JVM, 1);
    }

    private Idle idleConnections(Wire wire) {
        return new Idle(wire, scale.of(9_000, 9), scale.of(1_000_000, 200_000));
    }

    private Row idle() {
        String description = "heap and direct memory for each of 9,000 idle connections that have carried 1 MB";
        return memory("idle-connections", description, contenders.forConnections(idleConnections(PLAIN)));
    }

    /** One set-up runs, since the row is slow and TLS adds the same to both. BoringSSL's memory cannot be counted. */
    private Row idleTls() {
        List<Contender> field = contenders.forConnections(idleConnections(TLS), List.of(Setup.LINUX));
        return memory("idle-connections-tls", "idle-connections over TLS 1.3", field);
    }

    private static Row memory(String name, String description, List<Contender> field) {
        return new Row(name, description, Metric.FOOTPRINT, field)
                .under(Conditions.longRounds(1))
                .beats(JVM, 1)
                .limits(Metric.GROWTH, NO_BUFFER_BYTES, "no buffer held (growth of at most " + NO_BUFFER_BYTES + " B)");
    }
}
