package io.tickloop.testkit;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The backend that a third party would write first, with no thought for speed. */
final class PlainSelectorBackend implements Backend {
    private static final int READ = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
    private static final int WRITE = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    private final Selector selector;
    private final Map<Watch, SelectionKey> keys = new HashMap<>();
    private final AtomicBoolean woken = new AtomicBoolean();

    PlainSelectorBackend() throws IOException {
        selector = Selector.open();
    }

    @Override
    public void watch(Watch watch) throws IOException {
        SelectableChannel channel = watch.channel();
        int operations = (watch.wantsRead() ? READ : 0) | (watch.wantsWrite() ? WRITE : 0);
        keys.put(watch, channel.register(selector, operations & channel.validOps(), watch));
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        SelectionKey key = keys.remove(watch);
        if (key != null) {
            key.cancel();
            selector.selectNow(ignored -> {});
        }
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        long nanos = keys.isEmpty() ? timeoutNanos : Math.min(timeoutNanos, 200_000_000);
        int added = nanos == 0 || woken.get() ? selector.selectNow() : selector.select((nanos - 1) / 1_000_000 + 1);
        while (added > 0) {
            added = selector.selectNow();
        }
        woken.set(false);
        keys.forEach((watch, key) -> report(watch, key, sink));
        selector.selectedKeys().clear();
    }

    private void report(Watch watch, SelectionKey key, Sink sink) {
        try {
            int ready = key.readyOps();
            if (selector.selectedKeys().contains(key)) {
                sink.ready(watch, (ready & READ) != 0, (ready & WRITE) != 0, false);
            }
        } catch (CancelledKeyException closed) {
            sink.closed(watch);
        }
    }

    @Override
    public void wake() {
        woken.set(true);
        selector.wakeup();
    }

    @Override
    public void close() throws IOException {
        selector.close();
    }
}
