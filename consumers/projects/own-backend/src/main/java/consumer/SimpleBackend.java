package consumer;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.IdentityHashMap;
import java.util.Map;

/** A complete backend on a {@link Selector}. It prefers brevity to speed: each wait looks at every watch. */
final class SimpleBackend implements Backend {
    private static final int READ = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;

    /** Either alone would spin, before or after the connect. */
    private static final int WRITE = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    /** Closing a channel does not end a select, so look this often. */
    private static final long LONGEST_WAIT_NANOS = 500_000_000;

    private final Selector selector;
    private final Map<Watch, SelectionKey> keys = new IdentityHashMap<>();

    /** Remembers a wake, since the select in {@link #unwatch} uses up the selector's own. */
    private volatile boolean woken;

    SimpleBackend() throws IOException {
        selector = Selector.open();
    }

    @Override
    public void watch(Watch watch) throws IOException {
        SelectableChannel channel = watch.channel();
        int wanted = (watch.wantsRead() ? READ : 0) | (watch.wantsWrite() ? WRITE : 0);
        keys.put(watch, channel.register(selector, wanted & channel.validOps()));
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        SelectionKey key = keys.remove(watch);
        if (key != null) {
            key.cancel();
            // Only a select lets go of the channel, so that it can close or be watched again. A faster backend
            // leaves that to flush or the next wait, and registers such a channel only then.
            selector.selectNow(stillReadyAtTheNextWait -> {});
        }
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        if (timeoutNanos > 0 && !woken && keys.values().stream().allMatch(SelectionKey::isValid)) {
            long nanos = Math.min(timeoutNanos, LONGEST_WAIT_NANOS);
            // Rounded up, since a select of 0 ms waits for ever.
            selector.select((nanos + 999_999) / 1_000_000);
        }
        while (selector.selectNow() > 0) {
            // One select returns at most 1,024 keys, or 128 on macOS, and the loop must hear of all.
        }
        woken = false;
        keys.forEach((watch, key) -> report(watch, key, sink));
        selector.selectedKeys().clear();
    }

    private void report(Watch watch, SelectionKey key, Sink sink) {
        try {
            int ready = key.readyOps();
            if (ready != 0 && selector.selectedKeys().contains(key)) {
                sink.ready(watch, (ready & READ) != 0, (ready & WRITE) != 0, false);
            }
        } catch (CancelledKeyException channelClosed) {
            sink.closed(watch);
        }
    }

    @Override
    public void wake() {
        woken = true;
        selector.wakeup();
    }

    @Override
    public void close() throws IOException {
        selector.close();
    }
}
