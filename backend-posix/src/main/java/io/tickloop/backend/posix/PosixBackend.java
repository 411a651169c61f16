package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Optional;

/** A native backend: all of it but the {@link Multiplexer}. Changes apply at once, so nothing needs a flush. */
public final class PosixBackend implements Backend {
    /** Closing a channel does not end a wait, so look this often. */
    private static final long CLOSE_CHECK_NANOS = 500_000_000;

    private static volatile boolean linked;

    private final Resources resources;
    private final WakeDescriptor wake;
    private final TimerDescriptor timer;
    private final ChannelHolder channels;
    private final Multiplexer multiplexer;
    private final Registrations registrations;
    private final Waiter waiter;
    private boolean closed;

    private PosixBackend(Resources resources, Multiplexer.Factory factory) throws IOException {
        this.resources = resources;
        wake = new WakeDescriptor(resources);
        timer = new TimerDescriptor(resources);
        channels = new ChannelHolder(wake);
        multiplexer = factory.open(resources, wake, timer);
        registrations = new Registrations(multiplexer, channels);
        waiter = new Waiter(multiplexer, timer, channels);
    }

    /**
     * Opens a backend. If that fails, nothing stays open.
     *
     * @param factory opens its multiplexer
     * @return the backend
     * @throws IOException if the system refuses, or {@link NativeSupport} has an objection
     */
    public static Backend open(Multiplexer.Factory factory) throws IOException {
        Optional<String> objection = NativeSupport.whyUnavailable();
        if (objection.isPresent()) {
            throw new IOException("A native backend " + objection.get());
        }
        if (!linked) {
            requireSpareDescriptor();
        }
        var resources = new Resources();
        linked = true;
        try {
            return new PosixBackend(resources, factory);
        } catch (IOException | RuntimeException | Error failure) {
            resources.release();
            throw failure;
        }
    }

    /** The JVM needs a descriptor to find libc's functions, and if it has none it never tries again. */
    private static void requireSpareDescriptor() throws IOException {
        try {
            new FileInputStream("/dev/null").close();
        } catch (IOException refused) {
            throw new IOException("Cannot link libc without a spare descriptor: " + refused.getMessage(), refused);
        }
    }

    @Override
    public void watch(Watch watch) throws IOException {
        requireOpen();
        registrations.watch(watch);
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        if (!closed) {
            registrations.unwatch(watch);
        }
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        requireOpen();
        long nanos = registrations.reportClosed(sink) ? 0 : timeoutNanos;
        if (nanos <= 0 && registrations.isEmpty()) {
            // There is nothing to find but a wake, which may as well end the next wait early.
            return;
        }
        int count = waiter.await(channels.isEmpty() ? nanos : Math.min(nanos, CLOSE_CHECK_NANOS));
        if (count > 0) {
            report(count, sink);
        }
    }

    private void report(int count, Sink sink) throws IOException {
        try {
            multiplexer.report(count, sink);
        } catch (VirtualMachineError exhausted) {
            multiplexer.rearm();
            throw exhausted;
        }
    }

    @Override
    public void wake() {
        wake.signal();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        try {
            resources.release();
        } finally {
            registrations.releaseAll();
        }
    }

    /** The memory has no scope that would catch a use after the close. */
    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The backend is closed");
        }
    }
}
