package io.tickloop.backend.posix;

import io.tickloop.backend.posix.spi.DescriptorBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;

/** The epoll or the poll backend: a {@link Multiplexer}, and a timerfd that makes its waits precise. */
public final class PosixBackend extends DescriptorBackend {
    private final Resources resources;
    private final Multiplexer multiplexer;
    private final Waiter waiter;

    private PosixBackend(Resources resources, Multiplexer.Factory factory) throws IOException {
        this.resources = resources;
        try {
            var timer = new TimerDescriptor(resources);
            multiplexer = factory.open(resources, new OwnWake(), timer);
            waiter = new Waiter(multiplexer, timer);
        } catch (IOException | RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    /**
     * Opens a backend. If that fails, nothing stays open.
     *
     * @param factory opens its multiplexer
     * @return the backend
     * @throws IOException if the system refuses, or {@link NativeSupport} has an objection
     */
    public static Backend open(Multiplexer.Factory factory) throws IOException {
        NativeSupport.require();
        return new PosixBackend(new Resources(), factory);
    }

    @Override
    protected void apply(Watch watch, int descriptor) throws IOException {
        multiplexer.apply(Registration.of(watch));
    }

    @Override
    protected void remove(Watch watch) {
        multiplexer.remove(Registration.of(watch));
    }

    @Override
    protected int poll(long timeoutNanos) throws IOException {
        return timeoutNanos == 0 ? multiplexer.pollNow() : waiter.sleep(timeoutNanos);
    }

    @Override
    protected void report(int count, Sink sink) throws IOException {
        try {
            multiplexer.report(count, sink);
        } catch (VirtualMachineError exhausted) {
            multiplexer.rearm();
            throw exhausted;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            resources.release();
        } finally {
            super.close();
        }
    }

    private final class OwnWake implements Multiplexer.Wake {
        @Override
        public int descriptor() {
            return wakeDescriptor();
        }

        @Override
        public void signal() {
            wake();
        }

        @Override
        public void drain() {
            clearWake();
        }
    }
}
