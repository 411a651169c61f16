package io.tickloop.it;

import static io.tickloop.Interest.PEER_CLOSE;
import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.READ_WRITE;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.MissedTicks;
import io.tickloop.RunResult;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Misuse throws at the call, names the cause and the remedy, and changes nothing. */
class MisuseTest extends OnEveryBackend {
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(virtualTime().priorities(3));
    }

    @AfterEach
    void nothingWasAdded() {
        assertEquals(RunResult.NOTHING_PENDING, base.runNonBlocking());
    }

    @Test
    void aBlockingOrClosedChannel() throws IOException {
        Pipe pipe = pipe();
        IoEvent reader = base.newIo(pipe.source(), READ, noting("r"));
        pipe.source().configureBlocking(true);
        assertRefused(IllegalArgumentException.class, reader::add, "blocking", "configureBlocking(false)");
        assertRefused(IllegalArgumentException.class, () -> base.newIo(pipe.source(), READ, noting("r")), "blocking");
        pipe.source().close();
        assertRefused(IllegalArgumentException.class, () -> reader.add(ms(1)), "closed");
    }

    @Test
    void anInterestThatTheChannelCannotMeet() throws IOException {
        Pipe pipe = pipe();
        assertRefused(
                IllegalArgumentException.class, () -> base.newIo(pipe.sink(), READ, noting("r")), "Interest.WRITE");
        IoEvent reader = base.newIo(pipe.source(), READ, noting("r"));
        assertRefused(IllegalArgumentException.class, () -> reader.interest(READ_WRITE), "Interest.READ");
        assertEquals(READ, reader.interest());
        assertRefused(IllegalStateException.class, reader::descriptor, "channel()");
    }

    @Test
    void readingAloneWhileConnecting() throws IOException {
        SocketChannel client = closeLater(SocketChannel.open());
        client.configureBlocking(false);
        IoEvent early = base.newIo(client, READ, noting("r"));
        assertFalse(client.connect(listener().getLocalAddress()));
        assertRefused(IllegalArgumentException.class, early::add, "still connecting", "finishConnect()");
        assertRefused(IllegalArgumentException.class, () -> base.newIo(client, READ, noting("r")), "still connecting");
    }

    @Test
    void aPriorityOutOfRange() {
        Event timer = base.newTimer(noting("t"));
        assertRefused(IllegalArgumentException.class, () -> timer.priority(3), "0 to 2", "priorities(count)");
        assertRefused(IllegalArgumentException.class, () -> timer.priority(-1), "Priority -1");
    }

    @Test
    void optionsWhilePending() {
        Event timer = base.newTimer(noting("t"));
        timer.add(ms(10));
        for (Executable call : List.<Executable>of(
                timer::persistent, timer::daemon, () -> timer.priority(0), () -> timer.missedTicks(MissedTicks.ONCE))) {
            assertRefused(IllegalStateException.class, call, "pending", "cancel first");
        }
        base.run();
        assertTrace("10 t [timeout]");
    }

    @Test
    void periodsThatMakeNoSense() {
        Event once = base.newTimer(noting("once"));
        assertRefused(IllegalStateException.class, () -> once.add(ms(1), ms(1)), "one-shot", "persistent()");
        Event tick = base.newTimer(noting("tick", 2)).persistent();
        tick.add(ms(10));
        assertRefused(IllegalArgumentException.class, () -> tick.add(Duration.ZERO), "must be positive");
        assertRefused(IllegalArgumentException.class, () -> tick.add(ms(1), ms(-1)), "must be positive");
        assertRefused(IllegalStateException.class, () -> tick.addAt(5), "addAt(deadline, period)");
        base.run();
        assertTrace("10 tick [timeout]", "20 tick [timeout]");
    }

    @Test
    void anotherBasesCommonTimeout() {
        CommonTimeout foreign = open(virtualTime()).commonTimeout(ms(1));
        assertRefused(
                IllegalArgumentException.class, () -> base.newTimer(noting("t")).add(foreign), "another base");
    }

    @Test
    void aFeatureThatTheBackendLacks() throws IOException {
        EventBase nio = open(virtualTime().backend("nio"));
        SocketChannel channel = connection().near();
        assertRefused(
                UnsupportedOperationException.class,
                () -> nio.newIo(0, READ, noting("r")),
                "RAW_DESCRIPTORS",
                "nio",
                "backend-epoll");
        assertRefused(
                UnsupportedOperationException.class,
                () -> nio.newIo(channel, PEER_CLOSE, noting("r")),
                "require(Feature.PEER_CLOSE)");
        assertRefused(
                UnsupportedOperationException.class,
                nio.newIo(channel, READ, noting("r"))::edgeTriggered,
                "EDGE_TRIGGERING");
    }

    @Test
    void settingsOutOfRange() {
        EventBase.Builder builder = EventBase.builder();
        assertRefused(IllegalArgumentException.class, () -> builder.priorities(0), "from 1 to 256");
        assertRefused(IllegalArgumentException.class, () -> builder.batchLimit(0), "batch limit");
        assertRefused(IllegalArgumentException.class, () -> builder.submissionLimit(-1), "submission limit");
        assertRefused(IllegalArgumentException.class, () -> builder.batchBudget(Duration.ZERO), "batch budget");
        assertRefused(IllegalArgumentException.class, () -> builder.buildGroup(0), "size of a group");
    }
}
