package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A plain, correct queue passes the suite, and the same queue with any one fault does not. */
class TimerQueueConformanceTest extends TimerQueueConformance {
    private enum Fault {
        NONE,
        TIES_BY_ARRIVAL,
        EARLY_EXPIRY,
        SURVIVES_REMOVAL,
        LATE_NEXT_DEADLINE,
        TICKS,
        KEEPS_REFERENCES,
        NEVER_PREPARED,
        PREPARE_TAKES_A_NODE
    }

    @Override
    protected TimerQueue<TimerNode> createQueue() {
        return new TreeQueue(Fault.NONE);
    }

    @Test
    void catchesAWrongTieOrder() {
        assertThrows(AssertionError.class, suite(Fault.TIES_BY_ARRIVAL)::breaksTiesByOrder);
        assertThrows(AssertionError.class, suite(Fault.TIES_BY_ARRIVAL)::agreesWithASortedList);
    }

    @Test
    void catchesAnEarlyExpiry() {
        assertThrows(AssertionError.class, suite(Fault.EARLY_EXPIRY)::expiresExactlyAtTheDeadline);
        assertThrows(AssertionError.class, suite(Fault.EARLY_EXPIRY)::agreesWithASortedList);
    }

    @Test
    void catchesANodeThatSurvivesRemoval() {
        assertThrows(AssertionError.class, suite(Fault.SURVIVES_REMOVAL)::removesANodeOnce);
        assertThrows(AssertionError.class, suite(Fault.SURVIVES_REMOVAL)::agreesWithASortedList);
    }

    @Test
    void catchesALateNextDeadline() {
        assertThrows(AssertionError.class, suite(Fault.LATE_NEXT_DEADLINE)::boundsTheFirstDeadlineFromBelow);
        assertThrows(AssertionError.class, suite(Fault.LATE_NEXT_DEADLINE)::agreesWithASortedList);
    }

    @Test
    void catchesTicking() {
        assertThrows(AssertionError.class, suite(Fault.TICKS)::reachesAFarDeadlineInAFewSteps);
    }

    @Test
    void catchesAKeptReference() {
        assertThrows(AssertionError.class, suite(Fault.KEEPS_REFERENCES)::keepsNoReferenceToANodeThatLeft);
    }

    @Test
    void catchesPreparingThatNeverEnds() {
        assertThrows(AssertionError.class, suite(Fault.NEVER_PREPARED)::preparesManyDueNodes);
        assertThrows(AssertionError.class, suite(Fault.NEVER_PREPARED)::agreesWithASortedList);
    }

    @Test
    void catchesPreparingThatTakesANode() {
        assertThrows(AssertionError.class, suite(Fault.PREPARE_TAKES_A_NODE)::allowsChangesWhilePreparing);
        assertThrows(AssertionError.class, suite(Fault.PREPARE_TAKES_A_NODE)::agreesWithASortedList);
    }

    private static TimerQueueConformance suite(Fault fault) {
        return new TimerQueueConformance() {
            @Override
            protected TimerQueue<TimerNode> createQueue() {
                return new TreeQueue(fault);
            }
        };
    }

    private record Item(TimerNode node, long deadline, long tie, long arrival) {}

    private static final class TreeQueue implements TimerQueue<TimerNode> {
        private final Fault fault;
        private final TreeSet<Item> items = new TreeSet<>(Comparator.comparingLong(Item::deadline)
                .thenComparingLong(Item::tie)
                .thenComparingLong(Item::arrival));
        private final Map<TimerNode, Item> byNode = new HashMap<>();
        private final List<TimerNode> kept = new ArrayList<>();
        private long arrivals;
        private long lastPoll;

        TreeQueue(Fault fault) {
            this.fault = fault;
        }

        @Override
        public void add(TimerNode node, long deadline, long order) {
            unlink(node, true);
            Item item = new Item(node, deadline, fault == Fault.TIES_BY_ARRIVAL ? 0 : order, arrivals++);
            items.add(item);
            byNode.put(node, item);
            node.setSlot(1);
            node.setOrder(order);
            if (fault == Fault.KEEPS_REFERENCES && kept.isEmpty()) {
                kept.add(node);
            }
        }

        @Override
        public boolean remove(TimerNode node) {
            return unlink(node, fault != Fault.SURVIVES_REMOVAL);
        }

        @Override
        public boolean prepare(long now) {
            if (fault == Fault.PREPARE_TAKES_A_NODE) {
                poll(now);
            }
            return fault != Fault.NEVER_PREPARED;
        }

        @Override
        public TimerNode poll(long now) {
            lastPoll = now;
            long limit = fault == Fault.EARLY_EXPIRY && now != NEVER ? now + 1 : now;
            if (items.isEmpty() || items.first().deadline() > limit) {
                return null;
            }
            TimerNode first = items.pollFirst().node();
            unlink(first, true);
            return first;
        }

        @Override
        public long nextDeadline() {
            if (byNode.isEmpty()) {
                return NEVER;
            }
            long first = items.first().deadline();
            return switch (fault) {
                case LATE_NEXT_DEADLINE -> first == NEVER ? first : first + 1;
                case TICKS -> Math.min(first, lastPoll + 1_000_000);
                default -> first;
            };
        }

        @Override
        public int size() {
            return byNode.size();
        }

        @Override
        public void forEach(Consumer<? super TimerNode> action) {
            byNode.keySet().forEach(action);
        }

        private boolean unlink(TimerNode node, boolean wholly) {
            Item item = byNode.remove(node);
            if (item != null && wholly) {
                items.remove(item);
            }
            node.setSlot(TimerNode.NO_SLOT);
            return item != null;
        }
    }
}
