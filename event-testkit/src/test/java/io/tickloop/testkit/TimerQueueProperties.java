package io.tickloop.testkit;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.TimerQueueWalk.Action;
import io.tickloop.testkit.TimerQueueWalk.Step;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/**
 * The model test of Tickloop's own queues, which get it from this module's test jar. Unlike the conformance suite, it
 * looks inside the queue after each operation, and shrinks a failure.
 *
 * @param <Q> the type of the queue
 */
public abstract class TimerQueueProperties<Q extends TimerQueue<TimerNode>> {
    protected abstract Q createQueue();

    protected abstract void checkInvariants(Q queue);

    @Property(tries = 150, seed = "20261231")
    public void agreesWithASortedList(
            @ForAll("origins") long origin,
            @ForAll @IntRange(min = 1, max = 400) int nodeCount,
            @ForAll("walks") List<Step> steps) {
        Q queue = createQueue();
        TimerQueueModel model = new TimerQueueModel(queue, () -> checkInvariants(queue));
        TimerQueueWalk walk = new TimerQueueWalk(model, nodeCount, origin);
        steps.forEach(walk::take);
        walk.finish();
    }

    @Provide
    public Arbitrary<Long> origins() {
        return Arbitraries.of(0L, -1L, 1L << 53, Long.MIN_VALUE, Long.MAX_VALUE - 100_000, Long.MAX_VALUE);
    }

    @Provide
    public Arbitrary<List<Step>> walks() {
        return Combinators.combine(
                        Arbitraries.of(Action.class),
                        Arbitraries.of(1, 2, 5, 20, 100),
                        Arbitraries.of(0, 2, 7, 13, 20, 40, 63),
                        Arbitraries.longs())
                .as(Step::new)
                .list()
                .ofMaxSize(60);
    }
}
