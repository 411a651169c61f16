package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.EventBase;
import io.tickloop.core.provider.TimerQueueChoice;
import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Two threads add a timer, one after the other, while the loop is between their lanes. */
class TwoLanesTest extends EngineTest {
    private Runnable atNextFiling = () -> {};

    @Test
    void theyFireByDeadline() {
        check(EventBase.builder());
    }

    @Test
    void equalDeadlinesFireInTheOrderOfTheirAdds() {
        check(EventBase.builder().clock(() -> 0));
    }

    private void check(EventBase.Builder builder) {
        EventBase base = open(builder.timerQueue(this::watchedQueue));
        inLane(0, () -> base.schedule(Duration.ZERO, () -> {}));
        inLane(1, () -> base.schedule(Duration.ZERO, () -> {}));
        base.run();
        base.execute(() -> {
            inLane(0, () -> base.schedule(Duration.ZERO, () -> {}));
            atNextFiling = () -> {
                inLane(0, () -> base.schedule(Duration.ZERO, () -> trace.add("first")));
                inLane(1, () -> base.schedule(Duration.ZERO, () -> trace.add("second")));
            };
        });
        base.run();
        assertEquals(List.of("first", "second"), trace);
    }

    @SuppressWarnings("deprecation") // Java 17 has no threadId().
    private static void inLane(int lane, Runnable add) {
        CompletableFuture.runAsync(add, work -> {
                    var thread = new Thread(work);
                    while (thread.getId() % ChangeLanes.FOR_TIMERS != lane) {
                        thread = new Thread(work);
                    }
                    thread.start();
                })
                .join();
    }

    @SuppressWarnings("unchecked")
    private TimerQueue<TimerNode> watchedQueue() {
        TimerQueue<TimerNode> queue = TimerQueueChoice.of(null).get();
        return (TimerQueue<TimerNode>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TimerQueue.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("add")) {
                        Runnable action = atNextFiling;
                        atNextFiling = () -> {};
                        action.run();
                    }
                    return method.invoke(queue, arguments);
                });
    }
}
