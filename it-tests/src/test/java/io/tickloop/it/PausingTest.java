package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.Test;

/** An event with no interest stays pending, and its channel is not watched. */
class PausingTest extends OnEveryBackend {
    @Test
    void aPausedReaderKeepsItsDeadline() throws IOException {
        EventBase base = open(virtualTime());
        IoEvent reader = base.newIo(readyPipe().source(), READ, noting("r", 2)).persistent();
        reader.add(ms(10));
        assertEquals(Interest.NONE, reader.interest(Interest.NONE).interest());
        base.schedule(ms(15), () -> reader.interest(READ));
        base.run();
        assertTrace("10 r [timeout]", "15 r [read]");
    }

    @Test
    void pausingWithdrawsReadinessThatWaitsToRun() throws IOException {
        EventBase base = open(virtualTime());
        Pipe pipe = readyPipe();
        IoEvent second = base.newIo(pipe.source(), READ, noting("second"));
        base.newIo(pipe.source(), READ, (event, ready) -> second.interest(Interest.NONE))
                .add();
        second.add(ms(10));
        base.run();
        assertTrace("10 second [timeout]");
    }

    @Test
    void aPausedReaderIsToldWhenItsChannelIsClosed() throws IOException {
        EventBase base = open(realTime());
        Pipe pipe = pipe();
        base.newIo(pipe.source(), Interest.NONE, noting("r")).persistent().add();
        base.newTimer((event, ready) -> pipe.source().close()).add(ms(1));
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 r [closed]");
    }
}
