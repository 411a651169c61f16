package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.EventBase;
import io.tickloop.EventBaseGroup;
import io.tickloop.it.support.CountingBackend;
import io.tickloop.it.support.OnEveryBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GroupTest extends OnEveryBackend {
    private EventBaseGroup group;

    @BeforeEach
    void openGroup() {
        group = closeLater(realTime().name("io").priorities(2).buildGroup(3));
    }

    @Test
    void nextGoesRoundTheNamedThreads() throws Exception {
        for (int i = 0; i < 4; i++) {
            trace.add(onLoop(group.next(), () -> Thread.currentThread().getName()));
        }
        assertTrace("io-0", "io-1", "io-2", "io-0");
    }

    @Test
    void equalKeysGetOneBaseAndMultiplesOfTheSizeStillSpread() {
        assertSame(group.forKey(List.of("k")), group.forKey(new ArrayList<>(List.of("k"))));
        assertEquals(
                Set.copyOf(group.bases()),
                IntStream.range(-10, 10).mapToObj(i -> group.forKey(3 * i)).collect(Collectors.toSet()));
    }

    @Test
    void acceptedTasksCanStillHandWorkOnDuringTheClose() throws Exception {
        EventBase slow = group.bases().getLast();
        Thread first = onLoop(group.bases().getFirst(), Thread::currentThread);
        CountDownLatch release = block(slow);
        slow.execute(() -> group.bases().getFirst().execute(() -> note("handed on")));
        Thread closer = Thread.ofPlatform().start(group::close);
        awaitTrue(() -> closer.getState() == Thread.State.WAITING);
        release.countDown();
        closer.join();
        assertTrace("0 handed on");
        assertFalse(first.isAlive());
    }

    @Test
    void itClosesFromACallbackEvenWithOneBaseGoneAndOneFlooded() throws InterruptedException {
        group.bases().get(0).close();
        group.bases().get(1).newIdle((event, ready) -> {}).priority(0).add();
        group.bases().get(2).execute(group::close);
        awaitTrue(() -> group.bases().stream().allMatch(EventBase::isClosed));
        assertThrows(RejectedExecutionException.class, () -> group.next().execute(() -> {}));
    }

    @Test
    void aFailedStartClosesWhatWasOpened() {
        var closed = new AtomicInteger();
        var opened = new AtomicInteger();
        EventBase.Builder builder = realTime().wrapBackend(backend -> {
            assertTrue(opened.incrementAndGet() < 3, "no more");
            return new CountingBackend() {
                @Override
                public void close() throws IOException {
                    closed.incrementAndGet();
                    super.close();
                }
            }.around(backend);
        });
        assertRefused(AssertionError.class, () -> builder.buildGroup(4), "no more");
        assertEquals(2, closed.get());
    }
}
