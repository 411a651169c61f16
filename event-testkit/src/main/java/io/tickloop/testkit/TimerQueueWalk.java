package io.tickloop.testkit;

import io.tickloop.spi.TimerNode;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Drives a {@link TimerQueueModel} in the order of the steps it is given, with a clock. It is not thread-safe. */
final class TimerQueueWalk {
    enum Action {
        ADD,
        ADD_OVERDUE,
        ADD_COMMON,
        REMOVE,
        POLL,
        PREPARE,
        PREPARE_AND_POLL,
        POLL_EARLIER,
        POLL_AT_NEXT_DEADLINE,
        ADVANCE_AND_POLL_ALL
    }

    /** An action, repeated, with random spans of time below 2 to the power of the scale. */
    record Step(Action action, int repeats, int scale, long seed) {}

    private static final int DURATIONS = 9;

    private final TimerQueueModel model;
    private final TimerNode[] nodes;
    private long now;
    private long lastOrder;

    TimerQueueWalk(TimerQueueModel model, int nodeCount, long origin) {
        this.model = model;
        this.nodes = Stream.generate(TimerNode::new).limit(nodeCount).toArray(TimerNode[]::new);
        this.now = origin;
    }

    void take(Step step) {
        SplittableRandom random = new SplittableRandom(step.seed());
        for (int repeat = 0; repeat < step.repeats(); repeat++) {
            long span = random.nextLong() & ((1L << step.scale()) - 1);
            perform(step.action(), span, random);
        }
        model.compareContents();
    }

    void finish() {
        model.pollAll(Long.MAX_VALUE);
        model.compareContents();
    }

    private void perform(Action action, long span, SplittableRandom random) {
        TimerNode node = nodes[random.nextInt(nodes.length)];
        switch (action) {
            case ADD -> model.add(node, later(span), nextOrder(random));
            case ADD_OVERDUE -> model.add(node, earlier(span), nextOrder(random));
            case ADD_COMMON -> {
                long duration = (1L << (3 * random.nextInt(DURATIONS))) - 1;
                model.addCommon(node, later(duration), nextOrder(random), duration);
            }
            case REMOVE -> model.remove(node);
            case POLL -> model.poll(now);
            case PREPARE -> model.prepare(random.nextBoolean() ? now : later(span));
            case PREPARE_AND_POLL -> model.prepareAndPoll(now);
            case POLL_EARLIER -> pollAt(earlier(span));
            case POLL_AT_NEXT_DEADLINE -> pollAt(model.nextDeadline() == Long.MAX_VALUE ? now : model.nextDeadline());
            case ADVANCE_AND_POLL_ALL -> {
                now = later(span >> 8);
                model.pollAll(now);
            }
        }
    }

    private void pollAt(long time) {
        now = time;
        model.poll(now);
    }

    /** Orders mostly rise, but some repeat and some are anything at all. */
    private long nextOrder(SplittableRandom random) {
        return switch (random.nextInt(16)) {
            case 0 -> random.nextLong();
            case 1 -> lastOrder;
            default -> ++lastOrder;
        };
    }

    private long later(long span) {
        return now > Long.MAX_VALUE - span ? Long.MAX_VALUE : now + span;
    }

    private long earlier(long span) {
        return now < Long.MIN_VALUE + span ? Long.MIN_VALUE : now - span;
    }
}
