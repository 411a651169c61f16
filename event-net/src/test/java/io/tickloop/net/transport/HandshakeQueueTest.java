package io.tickloop.net.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeQueueTest {
    private final ManualClock clock = new ManualClock();
    private final EventBase base = EventBase.builder().clock(clock).build();
    private final Queue<Runnable> turns = new ArrayDeque<>();
    private final List<String> ran = new ArrayList<>();

    @AfterEach
    void closeBase() {
        base.close();
    }

    private HandshakeQueue.Ticket submit(HandshakeQueue queue, String name, boolean first) {
        HandshakeQueue.Ticket ticket = queue.ticket(first, base, 1000);
        ticket.execute(() -> ran.add(name));
        return ticket;
    }

    @ParameterizedTest
    @CsvSource({"999, begun a b c", "1000, begun c b a"})
    void thoseUnderWayGoFirstAndTheNewestOnlyUnderABacklog(long waited, String order) {
        var queue = new HandshakeQueue(turns::add);
        submit(queue, "a", true);
        clock.advance(Duration.ofNanos(waited));
        submit(queue, "b", true);
        submit(queue, "begun", false);
        submit(queue, "c", true);

        turns.forEach(Runnable::run);

        assertEquals(order, String.join(" ", ran));
    }

    @Test
    void handshakesThatTimeOutLeaveNoPileInTheExecutor() {
        var queue = new HandshakeQueue(turns::add);
        for (int i = 0; i < 1000; i++) {
            submit(queue, "withdrawn", true).withdraw();
        }
        submit(queue, "last", true);

        assertEquals(1, turns.size());
        turns.remove().run();
        assertEquals(List.of("last"), ran);
    }

    @Test
    void turnsThatTheExecutorHasDroppedHoldNoLaterTaskUp() {
        var queue = new HandshakeQueue(turns::add);
        var dropped = List.of(submit(queue, "a", true), submit(queue, "b", true), submit(queue, "c", true));
        turns.clear();
        clock.advance(Duration.ofNanos(4000));
        dropped.forEach(HandshakeQueue.Ticket::withdraw);

        for (String name : List.of("d", "e")) {
            submit(queue, name, true);
            turns.forEach(Runnable::run);
            turns.clear();
        }

        assertEquals(List.of("d", "e"), ran);
    }

    @Test
    void aRefusalStrandsNoOtherTask() {
        var queue = new HandshakeQueue(turn -> {
            if (turns.isEmpty()) {
                turns.add(turn);
            } else {
                turns.remove().run();
                throw new RejectedExecutionException();
            }
        });
        submit(queue, "accepted", true);

        assertThrows(RejectedExecutionException.class, () -> submit(queue, "refused", false));

        assertTrue(ran.contains("accepted"));
    }
}
