package io.tickloop.bench.queues;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Dice;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.spi.TimerQueueProvider;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Operations on a queue of constant size, with delays of 10 to 60 s. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls fill().
public class QueueBenchmark {
    private static final long SHORTEST_DELAY = 10_000_000_000L;
    private static final long SPREAD = 50_000_000_000L;

    @Param({"heap", "wheel"})
    public String queueName;

    @Param({"10000", "1000000"})
    public int size;

    private final Dice dice = new Dice();
    private TimerQueue<Node> queue;
    private Node[] nodes;
    private long now;
    private long order;

    public QueueBenchmark() {}

    @org.openjdk.jmh.annotations.Setup
    public void fill() {
        queue = ServiceLoader.load(TimerQueueProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(queueName))
                .findFirst()
                .orElseThrow()
                .create();
        nodes = Stream.generate(Node::new).limit(size).toArray(Node[]::new);
        for (Node node : nodes) {
            add(node);
        }
        System.gc();
    }

    /** Gives a random node a new deadline. */
    @Benchmark
    public void move() {
        add(nodes[dice.index(size)]);
    }

    /** Lets time pass until the first node is due, and adds that again: the classic hold model. */
    @Benchmark
    public void hold() {
        Node first = queue.poll(now);
        while (first == null) {
            now = queue.nextDeadline();
            first = queue.poll(now);
        }
        Check.equal(now, first.deadline, "the deadline of the first node");
        add(first);
    }

    private void add(Node node) {
        node.deadline = now + SHORTEST_DELAY + dice.below(SPREAD);
        queue.add(node, node.deadline, order++);
    }

    @TearDown
    public void verify() {
        Check.equal(size, queue.size(), "nodes in the queue");
    }

    private static final class Node extends TimerNode {
        private long deadline;
    }
}
