package io.tickloop.bench.io;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.bench.measure.Setup;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The chain on persistent events, each of which re-arms its idle timeout by itself. */
final class TickloopChain extends ChainWorkload {
    private final EventBase base;
    private @Nullable Throwable failure;

    TickloopChain(Chain job, Pairs pairs, Setup setup) throws IOException {
        super(job, pairs);
        base = setup.builder().errorHandler(this::fail).build();
        for (int pair = 0; pair < job.pairs(); pair++) {
            pairs.newReader(base, pair, callbackFor(pair)).persistent().add(job.idleTimeout());
        }
    }

    private Callback<IoEvent> callbackFor(int pair) {
        return (event, ready) -> {
            pass(pair);
            if (isRoundOver()) {
                base.exit();
            }
        };
    }

    private void fail(@Nullable Event event, Throwable error) {
        failure = error;
        base.breakLoop();
    }

    @Override
    void runLoop() throws IOException {
        base.run();
        if (failure != null) {
            throw new IOException("A callback failed", failure);
        }
    }

    @Override
    void closeLoop() {
        base.close();
    }
}
