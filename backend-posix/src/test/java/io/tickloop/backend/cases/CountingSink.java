package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.fail;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;

/** Counts reports, and allocates nothing. */
public final class CountingSink implements Backend.Sink {
    public int reports;
    public Watch last;

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
        reports++;
        last = watch;
    }

    @Override
    public void closed(Watch watch) {
        fail("no channel was closed");
    }
}
