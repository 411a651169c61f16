package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.WRITE;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.IoEvent;
import io.tickloop.it.support.LoopTest;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class EdgeTriggeringTest extends LoopTest {
    private EventBase base;

    @Override
    protected String backend() {
        return "epoll";
    }

    @BeforeEach
    void openBase() {
        base = open(virtualTime().require(Feature.EDGE_TRIGGERING));
    }

    @Test
    void unreadDataIsReportedOnceAndNewDataAgain() throws IOException {
        Pipe pipe = readyPipe();
        IoEvent event =
                base.newIo(pipe.source(), READ, noting("e", 3)).edgeTriggered().persistent();
        event.add();
        base.runNonBlocking();
        event.add(ms(10));
        base.newTimer((timer, ready) -> send(pipe.sink())).add(ms(15));
        base.run();
        assertTrace("0 e [read]", "10 e [timeout]", "15 e [read]");
    }

    @Test
    void anEventThatStartsOrRestartsSeesWhatIsThere() throws IOException {
        Pipe pipe = readyPipe();
        IoEvent event =
                base.newIo(pipe.source(), READ, noting("e")).edgeTriggered().persistent();
        event.add();
        base.runNonBlocking();
        base.runNonBlocking();
        event.cancel();
        event.add();
        base.runNonBlocking();
        assertTrace("0 e [read]", "0 e [read]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEdgeThatAChangeOfInterestHasWithdrawnComesAgain(boolean fromAnotherThread) throws IOException {
        Connection connection = connection();
        send(connection.far());
        IoEvent reader = base.newIo(connection.near(), READ, noting("e")).edgeTriggered();
        Runnable thereAndBack = () -> reader.interest(WRITE).interest(READ);
        base.newCheck((event, ready) -> {
                    event.cancel();
                    if (fromAnotherThread) {
                        onAnotherThread(thereAndBack);
                    } else {
                        thereAndBack.run();
                    }
                })
                .add();
        reader.add(ms(10));
        base.run();
        assertTrace("0 e [read]");
    }

    @Test
    void dataThatACallbackLeftWhenItThrewIsReportedAgain() throws IOException {
        Callback<Event> noting = noting("e", 2);
        base.newIo(readyPipe().source(), READ, (event, ready) -> {
                    noting.run(event, ready);
                    throw new IOException("planned");
                })
                .edgeTriggered()
                .persistent()
                .add();
        base.run();
        assertTrace("0 e [read]", "1 e [read]");
        assertEquals(2, takeErrors().size());
    }

    @Test
    void mixingEdgeAndLevelIsRefusedAtTheCall() throws IOException {
        Pipe pipe = readyPipe();
        IoEvent edge = base.newIo(pipe.source(), READ, noting("edge")).edgeTriggered();
        IoEvent level = base.newIo(pipe.source(), READ, noting("level"));
        level.add();
        assertRefused(IllegalStateException.class, edge::add, "Cannot mix", "edgeTriggered()");
        assertFalse(edge.isPending());
        level.cancel();
        edge.add();
        assertRefused(IllegalStateException.class, level::add, "Cannot mix");
        base.run();
        level.add();
        base.run();
        assertTrace("0 edge [read]", "0 level [read]");
    }

    @Test
    void aFinishedEventIsNotKeptByItsOpenChannel() throws Exception {
        Pipe pipe = readyPipe();
        var event = new WeakReference<>(added(base.newIo(pipe.source(), READ, noting("e"))));
        base.run();
        awaitTrue(() -> {
            System.gc();
            return event.refersTo(null);
        });
        assertTrue(pipe.source().isOpen());
    }

    private static IoEvent added(IoEvent event) {
        event.add();
        return event;
    }
}
