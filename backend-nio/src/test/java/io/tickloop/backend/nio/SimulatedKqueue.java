package io.tickloop.backend.nio;

import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelectionKey;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Selects as the JDK does on macOS, with every key always ready. Reading and writing take one of 256 slots each, the
 * results come in rotation, and a select returns the number of keys.
 */
final class SimulatedKqueue extends AbstractSelector {
    private static final int SLOTS = 256;

    private final Set<SelectionKey> keys = new LinkedHashSet<>();
    private int next;

    /** Whether the rotation has all reads before all writes, and not each key's two together. */
    boolean readsFirst;

    int selects;
    int wakeups;
    Error nextWakeupThrows;

    SimulatedKqueue() {
        super(SelectorProvider.provider());
    }

    private record Filter(Key key, int operation) {}

    @Override
    public int selectNow(Consumer<SelectionKey> action) {
        selects++;
        for (SelectionKey key : cancelledKeys()) {
            keys.remove(key);
            deregister((Key) key);
        }
        cancelledKeys().clear();
        List<Filter> filters = filters();
        Set<Key> selected = new HashSet<>();
        for (int i = 0; i < Math.min(SLOTS, filters.size()); i++) {
            Filter filter = filters.get(next++ % filters.size());
            filter.key.ready = filter.operation;
            selected.add(filter.key);
            action.accept(filter.key);
        }
        return selected.size();
    }

    private List<Filter> filters() {
        List<Filter> filters = new ArrayList<>();
        for (SelectionKey key : keys) {
            filters.add(new Filter((Key) key, SelectionKey.OP_READ));
            filters.add(new Filter((Key) key, SelectionKey.OP_WRITE));
        }
        if (readsFirst) {
            filters.sort((a, b) -> Integer.compare(a.operation, b.operation));
        }
        return filters;
    }

    @Override
    public Selector wakeup() {
        Error error = nextWakeupThrows;
        nextWakeupThrows = null;
        if (error != null) {
            throw error;
        }
        wakeups++;
        return this;
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int operations, Object attachment) {
        var key = new Key(channel);
        key.attach(attachment);
        keys.add(key);
        return key;
    }

    @Override
    protected void implCloseSelector() {
        keys.forEach(key -> deregister((Key) key));
    }

    @Override
    public Set<SelectionKey> keys() {
        return keys;
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int selectNow() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int select(long timeout) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int select() {
        throw new UnsupportedOperationException();
    }

    private final class Key extends AbstractSelectionKey {
        private final SelectableChannel channel;
        private int ready;

        Key(SelectableChannel channel) {
            this.channel = channel;
        }

        @Override
        public SelectableChannel channel() {
            return channel;
        }

        @Override
        public Selector selector() {
            return SimulatedKqueue.this;
        }

        @Override
        public int interestOps() {
            return OP_READ | OP_WRITE;
        }

        @Override
        public SelectionKey interestOps(int operations) {
            return this;
        }

        @Override
        public int readyOps() {
            return ready;
        }
    }
}
