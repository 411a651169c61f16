package io.tickloop.it;

import static io.tickloop.Interest.READ;
import static io.tickloop.Interest.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.tickloop.EventBase;
import io.tickloop.Feature;
import io.tickloop.IoEvent;
import io.tickloop.RunResult;
import io.tickloop.it.support.LoopTest;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the loop promises to a backend's author. */
class BackendCallsTest extends LoopTest {
    private final Backend backend = mock(Backend.class);
    private final BackendProvider provider = mock(BackendProvider.class);
    private EventBase base;

    @Override
    protected String backend() {
        return "mock";
    }

    @BeforeEach
    void openBase() throws IOException {
        when(provider.name()).thenReturn("mock");
        when(provider.features()).thenReturn(Set.of(Feature.RAW_DESCRIPTORS));
        when(provider.open()).thenReturn(backend);
        base = open(realTime().clock(clock).backend(provider));
    }

    @Test
    void theEventsOfAChannelAreMergedIntoOneChange() throws IOException {
        SocketChannel channel = connection().near();
        base.execute(() -> {
            base.newIo(channel, READ, noting("r")).add();
            base.newIo(channel, WRITE, noting("w")).add();
        });
        base.runNonBlocking();
        verify(backend).watch(any());
        verify(backend).watch(argThat(watch -> watch.wantsRead() && watch.wantsWrite()));
    }

    @Test
    void changesThatCancelOutAreNotPassedOn() throws IOException {
        IoEvent reader = base.newIo(pipe().source(), READ, (event, ready) -> event.add());
        reader.add();
        base.runNonBlocking();
        reader.activate();
        base.runNonBlocking();
        verify(backend, times(1)).watch(any());
        verify(backend, never()).unwatch(any());
    }

    @Test
    void aRawDescriptorIsUnwatchedBeforeItsCancelReturns() throws IOException {
        IoEvent raw = base.newIo(1000, READ, noting("raw"));
        raw.add();
        base.runNonBlocking();
        base.newTimer((event, ready) -> {
                    raw.cancel();
                    verify(backend).unwatch(any());
                    note("verified");
                })
                .activate();
        base.runNonBlocking();
        assertTrace("0 verified");
    }

    @Test
    void theWaitIsAsLongAsTheNextDeadline() throws IOException {
        doThrow(new IOException("enough")).when(backend).await(anyLong(), any());
        base.schedule(Duration.ofNanos(1_234_567), () -> {});
        base.run();
        var order = inOrder(backend);
        order.verify(backend).await(eq(1_234_567L), any());
        order.verify(backend).close();
        assertEquals(1, takeErrors().size());
    }

    @Test
    void aRefusedWatchCancelsAndReportsItsEvent() throws IOException {
        var refusal = new IOException("no room");
        doThrow(refusal).when(backend).watch(any());
        IoEvent reader = base.newIo(pipe().source(), READ, noting("r"));
        reader.add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertEquals(List.of(refusal), takeErrors());
        verify(backend).unwatch(any());
    }

    @Test
    void anEventsOwnerCanAskToHearOfARefusal() throws IOException {
        doThrow(new IOException("no room")).when(backend).watch(any());
        IoEvent reader = base.newIo(pipe().source(), READ, noting("r"));
        reader.onRefusal(why -> note(why.getMessage() + ", pending " + reader.isPending()))
                .add();
        assertEquals(RunResult.NOTHING_PENDING, base.run());
        assertTrace("0 no room, pending false");
    }

    @Test
    void aBackendIsClosedIfTheBaseCannotBeBuiltAroundIt() throws IOException {
        assertThrows(NullPointerException.class, realTime().backend(provider).wrapBackend(opened -> null)::build);
        verify(backend).close();
    }
}
