package io.tickloop.bench.io;

import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;

/** What the contenders of a {@link Chain} share: all but the waiting. */
abstract class ChainWorkload implements Workload {
    private final Chain job;
    private final Pairs pairs;
    private int passed;

    ChainWorkload(Chain job, Pairs pairs) throws IOException {
        this.job = job;
        this.pairs = pairs;
        for (int i = 0; i < job.active(); i++) {
            pairs.write(i * (job.pairs() / job.active()));
        }
    }

    /** Calls {@link #pass} for each readable pair until {@link #isRoundOver}. */
    abstract void runLoop() throws IOException;

    abstract void closeLoop() throws IOException;

    final void pass(int pair) throws IOException {
        Check.that(pairs.read(pair), "A callback ran for a socket with nothing to read");
        pairs.write(pair + 1 == job.pairs() ? 0 : pair + 1);
        passed++;
    }

    final boolean isRoundOver() {
        return passed >= job.operations();
    }

    @Override
    public final Sample round() throws IOException {
        passed = 0;
        Meter meter = Meter.start();
        runLoop();
        Check.that(isRoundOver(), "The loop ended before the round did");
        return meter.stop(passed);
    }

    @Override
    public final void verify() throws IOException {
        int travelling = 0;
        for (int pair = 0; pair < job.pairs(); pair++) {
            while (pairs.read(pair)) {
                travelling++;
            }
        }
        Check.equal(job.active(), travelling, "bytes in the chain");
    }

    @Override
    public final void close() throws IOException {
        try (pairs) {
            closeLoop();
        }
    }
}
