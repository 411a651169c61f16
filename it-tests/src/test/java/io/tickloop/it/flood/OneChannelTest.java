package io.tickloop.it.flood;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Very many events on one channel cost time in proportion to their number. */
class OneChannelTest extends OnEveryBackend {
    /** At a quadratic cost these would take minutes, and run into the time-out. */
    private static final int EVENTS = 100_000;

    private int runs;

    private List<IoEvent> addAll(EventBase base, Pipe pipe) {
        List<IoEvent> events = Stream.generate(() -> base.newIo(pipe.source(), READ, (event, ready) -> runs++))
                .limit(EVENTS)
                .toList();
        events.forEach(IoEvent::add);
        return events;
    }

    @Test
    void theyFireWithAPollAfterEachOne() throws IOException {
        EventBase base = open(virtualTime().batchLimit(1));
        addAll(base, readyPipe());
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(EVENTS, runs);
    }

    @Test
    void theyAreToldOfItsClose() throws IOException {
        EventBase base = open(virtualTime());
        Pipe pipe = pipe();
        addAll(base, pipe);
        base.runNonBlocking();
        pipe.source().close();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(EVENTS, runs);
    }

    @Test
    void theyAreCancelled() throws IOException {
        EventBase base = open(virtualTime());
        List<IoEvent> events = addAll(base, pipe());
        base.execute(() -> events.reversed().forEach(event -> assertTrue(event.cancel())));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
    }
}
