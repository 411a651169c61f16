package io.tickloop.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickloop.CommonTimeout;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.bench.measure.Setup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A started base. */
public sealed class TickloopScheduler extends Scheduler<Event> {
    private final EventBase base;
    private final long usualDelay;
    private final @Nullable CommonTimeout common;

    TickloopScheduler(Setup setup, long usualDelay) {
        super(Order.BY_DEADLINE, Home.LOOP_THREAD);
        this.usualDelay = usualDelay;
        base = setup.builder().build().start();
        common = setup.usesCommonTimeout() ? base.commonTimeout(Duration.ofNanos(usualDelay)) : null;
    }

    /** If the set-up asks for common timeouts, the usual delay becomes one. */
    public static TickloopScheduler of(Setup setup, long usualDelay) {
        try {
            return setup.watchesChannel()
                    ? new BesideChannel(setup, usualDelay)
                    : new TickloopScheduler(setup, usualDelay);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    EventBase base() {
        return base;
    }

    @Override
    Event trySchedule(Task task, long delay) {
        if (common == null || delay != usualDelay) {
            return base.schedule(delay, NANOSECONDS, task);
        }
        Event timer = base.newTimer(task);
        timer.add(common);
        return timer;
    }

    @Override
    boolean cancel(Event timer) {
        return timer.cancel();
    }

    @Override
    boolean reset(List<Event> timers, int index, Task task, long delay) {
        return add(timers.get(index), delay);
    }

    private boolean add(Event timer, long delay) {
        return (common != null && delay == usualDelay) ? timer.add(common) : timer.add(delay, NANOSECONDS);
    }

    @Override
    public void close() {
        base.close();
    }

    /** Its loop also watches a listening socket, to which nothing connects. */
    private static final class BesideChannel extends TickloopScheduler {
        private final ServerSocketChannel channel = ServerSocketChannel.open();

        BesideChannel(Setup setup, long usualDelay) throws IOException {
            super(setup, usualDelay);
            channel.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .configureBlocking(false);
            base().newIo(channel, Interest.READ, (event, ready) -> {}).add();
        }

        @Override
        public void close() {
            try (channel) {
                super.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
