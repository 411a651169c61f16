package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.IoEvent;
import io.tickloop.it.support.LoopTest;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Changes of triggering that are still in their lane when the next one comes. */
@EnabledOnOs(OS.LINUX)
class MixedTriggeringTest extends LoopTest {
    private final EventBase base = open(virtualTime());

    @Override
    protected String backend() {
        return "epoll";
    }

    /** Makes the changes behind a slot that another producer has claimed and not yet filled. */
    private void behindAHole(Runnable changes) throws Exception {
        var claimed = new CompletableFuture<Void>();
        var mayFill = new CompletableFuture<Void>();
        Lane lane = ((LoopBase) base).engine.levels.watcherLanes.mine();
        var producer = inBackground(() -> lane.fill(
                () -> {
                    claimed.complete(null);
                    mayFill.join();
                    return base.newTimer((event, ready) -> {});
                },
                1));
        claimed.join();
        changes.run();
        mayFill.complete(null);
        producer.get();
    }

    @Test
    void anAddThatCouldNotSeeTheOtherIsRefusedByTheLoop() throws Exception {
        Pipe pipe = readyPipe();
        IoEvent level = base.newIo(pipe.source(), Interest.READ, noting("level"));
        IoEvent edge = base.newIo(pipe.source(), Interest.READ, noting("edge"))
                .edgeTriggered()
                .onRefusal(why -> note(why.getMessage().substring(0, 10)));
        behindAHole(() -> {
            level.add();
            edge.add();
        });
        base.run();
        assertTrace("0 Cannot mix", "0 level [read]");
        assertFalse(edge.isPending());
    }

    @Test
    void allEventsOfAChannelCanChangeOverTogether() throws Exception {
        Pipe pipe = pipe();
        IoEvent first =
                base.newIo(pipe.source(), Interest.READ, noting("first")).persistent();
        IoEvent second =
                base.newIo(pipe.source(), Interest.READ, noting("second")).persistent();
        first.add();
        second.add();
        base.runNonBlocking();
        behindAHole(() -> {
            first.cancel();
            second.cancel();
            first.edgeTriggered().add();
            second.edgeTriggered().add();
        });
        send(pipe.sink());
        base.runNonBlocking();
        base.runNonBlocking();
        assertTrace("0 first [read]", "0 second [read]");
    }
}
