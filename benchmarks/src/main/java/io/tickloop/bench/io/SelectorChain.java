package io.tickloop.bench.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;

/** The chain on a bare {@link Selector}, with no timeouts. It selects with a consumer, which spares it the key set. */
final class SelectorChain extends ChainWorkload {
    private final Selector selector = Selector.open();

    SelectorChain(Chain job, ChannelPairs pairs) throws IOException {
        super(job, pairs);
        for (int pair = 0; pair < job.pairs(); pair++) {
            pairs.reader(pair).register(selector, SelectionKey.OP_READ, pair);
        }
    }

    @Override
    void runLoop() throws IOException {
        Consumer<SelectionKey> action = this::onReadable;
        while (!isRoundOver()) {
            selector.select(action);
        }
    }

    private void onReadable(SelectionKey key) {
        try {
            pass((Integer) key.attachment());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    void closeLoop() throws IOException {
        selector.close();
    }
}
