package io.tickloop.backend.posix;

import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;

/** A channel's tie to a {@link ChannelHolder}. It selects nothing. */
final class ChannelKey extends AbstractSelectionKey {
    private final SelectableChannel channel;
    private final Selector holder;

    ChannelKey(SelectableChannel channel, Selector holder) {
        this.channel = channel;
        this.holder = holder;
    }

    @Override
    public SelectableChannel channel() {
        return channel;
    }

    @Override
    public Selector selector() {
        return holder;
    }

    @Override
    public int interestOps() {
        return 0;
    }

    @Override
    public SelectionKey interestOps(int operations) {
        throw new IllegalStateException("The channel already has a watch");
    }

    @Override
    public int readyOps() {
        return 0;
    }
}
