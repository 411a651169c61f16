package io.tickloop.testkit;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import io.tickloop.testkit.TimerQueueWalk.Action;
import io.tickloop.testkit.TimerQueueWalk.Step;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/**
 * The model test of Tickloop's own queues, which get it from this module's test jar. Unlike the conformance suite, it
 * looks inside the queue after each operation, and shrinks a failure.
 *
 * @param <Q> the type of the queue
 */
public abstract class TimerQueueProperties<Q extends TimerQueue<TimerNode>> {
    private static final int SPIKE = 40_000;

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

    /** Only a large queue prepares in steps, and shrinks. It is looked into after each step, not each operation. */
    @Tag("long")
    @Property(tries = 5, seed = "20261231", shrinking = ShrinkingMode.OFF)
    public void agreesWithASortedListThroughASpike(@ForAll("origins") long origin, @ForAll long seed) {
        Q queue = createQueue();
        TimerQueueWalk walk = new TimerQueueWalk(new TimerQueueModel(queue, () -> {}), SPIKE, origin);
        SplittableRandom random = new SplittableRandom(seed);
        Action[] actions = Action.values();
        for (int phase = 0; phase < 6; phase++) {
            walk.take(new Step(phase < 2 ? Action.ADD : Action.REMOVE, SPIKE, 21 * random.nextInt(4), seed + phase));
            walk.take(new Step(Action.ADD_COMMON, phase == 1 ? SPIKE / 2 : 100, 0, seed - phase));
            for (int step = 0; step < 8; step++) {
                Action action = step % 2 == 0 ? Action.PREPARE : actions[random.nextInt(actions.length)];
                walk.take(new Step(action, 1 + random.nextInt(8), random.nextInt(64), random.nextLong()));
                checkInvariants(queue);
            }
        }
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
