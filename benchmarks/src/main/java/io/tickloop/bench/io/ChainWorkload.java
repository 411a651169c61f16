package io.tickloop.bench.io;

import io.tickloop.Callback;
import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.IoEvent;
import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Chain} on persistent events, each of which re-arms its idle timeout by itself. */
final class ChainWorkload implements Workload {
    private final Chain job;
    private final DescriptorPairs pairs;
    private final EventBase base;
    private @Nullable Throwable failure;
    private int passed;

    ChainWorkload(Chain job, Setup setup) throws IOException {
        this.job = job;
        pairs = new DescriptorPairs(job.pairs());
        for (int i = 0; i < job.active(); i++) {
            pairs.write(i * (job.pairs() / job.active()));
        }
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

    private void pass(int pair) throws IOException {
        Check.that(pairs.read(pair), "A callback ran for a socket with nothing to read");
        pairs.write(pair + 1 == job.pairs() ? 0 : pair + 1);
        passed++;
    }

    private boolean isRoundOver() {
        return passed >= job.operations();
    }

    @Override
    public Sample round() throws IOException {
        passed = 0;
        Meter meter = Meter.start();
        base.run();
        if (failure != null) {
            throw new IOException("A callback failed", failure);
        }
        Check.that(isRoundOver(), "The loop ended before the round did");
        return meter.stop(passed);
    }

    @Override
    public void verify() throws IOException {
        int travelling = 0;
        for (int pair = 0; pair < job.pairs(); pair++) {
            while (pairs.read(pair)) {
                travelling++;
            }
        }
        Check.equal(job.active(), travelling, "bytes in the chain");
    }

    @Override
    public void close() throws IOException {
        try (pairs) {
            base.close();
        }
    }
}
