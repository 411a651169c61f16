package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The real backend with one fault added. */
record FaultyBackend(Backend real, Fault fault) implements Backend {
    enum Fault {
        NONE,
        UNAVAILABLE,
        LOST_WAKE,
        READINESS_AFTER_REMOVAL,
        RESULTS_CUT_SHORT,
        CLOSE_NEVER_REPORTED,
        DESCRIPTOR_HELD,
        TIMEOUT_ROUNDED_DOWN,
        CARRIER_PINNED,
        INTERRUPT_IGNORED
    }

    @Override
    public void watch(Watch watch) throws IOException {
        real.watch(watch);
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        if (fault != Fault.READINESS_AFTER_REMOVAL) {
            real.unwatch(watch);
        }
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        switch (fault) {
            case CARRIER_PINNED -> StackWalker.getInstance().walk(frames -> awaitPinned(timeoutNanos, sink));
            case INTERRUPT_IGNORED -> awaitThroughInterrupts(timeoutNanos, sink);
            default -> awaitWithFaultyResults(timeoutNanos, sink);
        }
    }

    /** A walk has a native frame on the stack, which pins as a call of libc does. */
    private boolean awaitPinned(long timeoutNanos, Sink sink) {
        try {
            real.await(timeoutNanos, sink);
            return true;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void awaitThroughInterrupts(long timeoutNanos, Sink sink) throws IOException {
        do {
            real.await(timeoutNanos, sink);
        } while (Thread.interrupted());
    }

    private void awaitWithFaultyResults(long timeoutNanos, Sink sink) throws IOException {
        long lost = fault == Fault.TIMEOUT_ROUNDED_DOWN ? timeoutNanos % 1_000_000 : 0;
        real.await(timeoutNanos - lost, new Sink() {
            private int reported;

            @Override
            public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {
                reported++;
                if (fault != Fault.RESULTS_CUT_SHORT || reported <= 1024) {
                    sink.ready(watch, readable, writable, peerClosed);
                }
            }

            @Override
            public void closed(Watch watch) {
                if (fault != Fault.CLOSE_NEVER_REPORTED) {
                    sink.closed(watch);
                }
            }
        });
    }

    @Override
    public void wake() {
        if (fault != Fault.LOST_WAKE) {
            real.wake();
        }
    }

    @Override
    public void flush() throws IOException {
        if (fault != Fault.DESCRIPTOR_HELD) {
            real.flush();
        }
    }

    @Override
    public void close() throws IOException {
        real.close();
    }
}
