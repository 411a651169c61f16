package io.tickloop.backend.posix;

import java.io.IOException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A selector that never selects, for three things that the JDK does only for selectors. It keeps a registered channel's
 * descriptor open after {@code close()}, so that the number cannot be reused under a watch. It lists the channels that
 * were closed. And it calls {@link #wakeup} when a waiting thread is interrupted.
 */
final class ChannelHolder extends AbstractSelector {
    private final WakeDescriptor wake;
    private final Set<SelectionKey> closed = cancelledKeys();
    private int held;

    ChannelHolder(WakeDescriptor wake) {
        super(SelectorProvider.provider());
        this.wake = wake;
    }

    boolean isEmpty() {
        return held == 0;
    }

    ChannelKey hold(SelectableChannel channel, Registration registration) throws IOException {
        try {
            ChannelKey key = (ChannelKey) channel.register(this, 0);
            key.attach(registration);
            held++;
            return key;
        } catch (IllegalBlockingModeException blocking) {
            throw new IOException("Cannot watch a blocking channel: call configureBlocking(false)", blocking);
        }
    }

    /**
     * If a close races with this, either it finds the channel unregistered or this finds the channel closed. A call
     * that threw may be repeated.
     */
    void release(ChannelKey key) throws IOException {
        if (key.attach(null) != null) {
            held--;
        }
        deregister(key);
        SelectableChannel channel = key.channel();
        if (channel.isOpen()) {
            return;
        }
        synchronized (closed) {
            closed.remove(key);
        }
        if (!channel.isRegistered()) {
            JdkChannels.finishClosing(channel);
        }
    }

    boolean hasClosed() {
        synchronized (closed) {
            return !closed.isEmpty();
        }
    }

    /**
     * Takes the keys of the channels closed since the last call, or returns null if there is no memory for that. Those
     * released since then have no attachment.
     */
    @Nullable
    List<SelectionKey> takeClosed() {
        synchronized (closed) {
            try {
                List<SelectionKey> keys = List.copyOf(closed);
                // Not clear(), whose cost is that of the largest burst so far.
                keys.forEach(closed::remove);
                return keys;
            } catch (OutOfMemoryError full) {
                return null;
            }
        }
    }

    void forgetClosed() {
        synchronized (closed) {
            closed.clear();
        }
    }

    /** From now until {@link #endWait}, an interrupt of this thread is also a wake. */
    void beginWait() {
        begin();
    }

    void endWait() {
        end();
    }

    @Override
    public Selector wakeup() {
        wake.signal();
        return this;
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int operations, @Nullable Object attachment) {
        return new ChannelKey(channel, this);
    }

    @Override
    protected void implCloseSelector() {}

    @Override
    public Set<SelectionKey> keys() {
        throw new UnsupportedOperationException();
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
}
