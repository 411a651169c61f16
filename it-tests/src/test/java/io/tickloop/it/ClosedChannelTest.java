package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.WRITE;
import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClosedChannelTest extends OnEveryBackend {
    private final CountingBackend backend = new CountingBackend();
    private EventBase base;

    @BeforeEach
    void openBase() {
        base = open(realTime().wrapBackend(backend::around));
    }

    @Test
    void eachEventRunsOnceWhenAnotherThreadClosesIt() throws Exception {
        SocketChannel channel = connection().near();
        IoEvent persistent = base.newIo(channel, READ, noting("persistent")).persistent();
        persistent.add();
        base.newIo(channel, READ, noting("one-shot")).add(Duration.ofHours(1));
        var run = inBackground(base::run);
        backend.sleeps.acquire();
        channel.close();
        assertEquals(RunResult.NOTHING_PENDING, run.get());
        assertTrace("0 persistent [closed]", "0 one-shot [closed]");
        assertFalse(persistent.isPending());
    }

    @Test
    void theEventWhoseCallbackClosesItIsNotTold() throws IOException {
        SocketChannel channel = connection().near();
        base.newIo(channel, WRITE, (event, ready) -> {
                    note("closer", ready);
                    channel.close();
                })
                .persistent()
                .add(Duration.ofHours(1));
        base.newIo(channel, READ, noting("other")).persistent().add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 closer [write]", "0 other [closed]");
    }

    @Test
    void aCloseBeforeTheLoopHasLookedIsToldToo() throws IOException {
        Pipe pipe = pipe();
        base.newIo(pipe.source(), READ, noting("reader")).persistent().add();
        pipe.source().close();
        base.run();
        assertTrace("0 reader [closed]");
    }

    @Test
    void aChannelOpenedInPlaceOfAClosedOneGetsNoStaleReadiness() throws IOException {
        List<Pipe> pipes = List.of(readyPipe(), readyPipe());
        for (Pipe pipe : pipes) {
            Pipe other = pipes.get(1 - pipes.indexOf(pipe));
            base.newIo(pipe.source(), READ, (event, ready) -> {
                        note("old", ready);
                        if (ready.isReadable()) {
                            other.source().close();
                            other.sink().close();
                            base.newIo(pipe().source(), READ, noting("new")).add(ms(5));
                        }
                    })
                    .add();
        }
        base.run();
        assertTrace("0 old [read]", "0 old [closed]", "0 new [timeout]");
    }

    @Test
    void theDescriptorIsReleasedBeforeTheRunReturns() throws IOException {
        Pipe pipe = readyPipe();
        base.newIo(pipe.source(), READ, (event, ready) -> {
                    event.cancel();
                    pipe.source().close();
                    base.breakLoop();
                })
                .persistent()
                .add();
        base.run();
        assertRefused(IOException.class, () -> send(pipe.sink()), "Broken pipe");
    }

    @Test
    void theDescriptorIsReleasedBeforeTheLoopSleeps() throws Exception {
        Pipe pipe = pipe();
        IoEvent writer = base.newIo(pipe.sink(), WRITE, (event, ready) -> {
            event.cancel();
            pipe.sink().close();
        });
        writer.persistent().add();
        base.start();
        pipe.source().configureBlocking(true);
        assertEquals(-1, receive(pipe.source()));
    }

    @Test
    void aChannelIsFreeToBlockAgainOnceItsEventsAreGone() throws IOException {
        Pipe pipe = readyPipe();
        base.newIo(pipe.source(), READ, noting("reader")).add();
        base.run();
        pipe.source().configureBlocking(true);
        assertEquals(1, receive(pipe.source()));
    }

    @Test
    void closingTheBaseLeavesWatchedChannelsOpenAndReleasesClosedOnes() throws IOException {
        Pipe kept = pipe();
        Pipe closed = pipe();
        base.newIo(kept.source(), READ, noting("kept")).add();
        base.newIo(closed.source(), READ, noting("closed")).add();
        base.runNonBlocking();
        closed.source().close();
        base.close();
        send(kept.sink());
        assertEquals(1, receive(kept.source()));
        assertRefused(IOException.class, () -> send(closed.sink()), "Broken pipe");
    }
}
