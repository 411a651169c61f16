package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.List;
import java.util.Optional;

/** A native backend: all of it but the {@link Multiplexer}. Changes apply at once, so nothing needs a flush. */
public final class PosixBackend implements Backend {
    /** Closing a channel does not end a wait, so look this often. */
    private static final long CLOSE_CHECK_NANOS = 500_000_000;

    private static volatile boolean linked;

    private final Resources resources;
    private final WakeDescriptor wake;
    private final ChannelHolder channels;
    private final Multiplexer multiplexer;
    private final Waiter waiter;
    private int started;
    private boolean closed;

    private PosixBackend(Resources resources, Multiplexer.Factory factory) throws IOException {
        this.resources = resources;
        wake = new WakeDescriptor(resources);
        channels = new ChannelHolder(wake);
        multiplexer = factory.open(resources, wake);
        waiter = new Waiter(multiplexer, channels);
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
        Registration registration = watch.attachment() instanceof Registration known ? known : start(watch);
        registration.readWants();
        try {
            multiplexer.apply(registration);
        } catch (IOException refused) {
            end(registration);
            throw refused;
        }
    }

    private Registration start(Watch watch) throws IOException {
        SelectableChannel channel = watch.channel();
        Registration registration;
        if (channel == null) {
            registration = new Registration(watch, watch.descriptor(), null);
        } else {
            int descriptor = JdkChannels.descriptorOf(channel);
            ChannelKey key = channels.hold(channel);
            registration = new Registration(watch, descriptor, key);
            key.attach(registration);
        }
        watch.attach(registration);
        started++;
        return registration;
    }

    @Override
    public void unwatch(Watch watch) throws IOException {
        if (!closed && watch.attachment() instanceof Registration registration) {
            end(registration);
        }
    }

    private void end(Registration registration) throws IOException {
        started--;
        multiplexer.remove(registration);
        release(registration);
    }

    private void release(Registration registration) throws IOException {
        registration.watch.attach(null);
        if (registration.key != null) {
            channels.release(registration.key);
        }
    }

    @Override
    public void await(long timeoutNanos, Sink sink) throws IOException {
        requireOpen();
        long nanos = reportClosed(sink) ? 0 : timeoutNanos;
        if (nanos <= 0 && started == 0) {
            // There is nothing to find but a wake, which may as well end the next wait early.
            return;
        }
        int count = waiter.await(channels.isEmpty() ? nanos : Math.min(nanos, CLOSE_CHECK_NANOS));
        if (count > 0) {
            multiplexer.report(count, sink);
        }
    }

    private boolean reportClosed(Sink sink) throws IOException {
        boolean reported = false;
        List<SelectionKey> keys = channels.takeClosed();
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).attachment() instanceof Registration registration) {
                end(registration);
                sink.closed(registration.watch);
                reported = true;
            }
        }
        return reported;
    }

    @Override
    public void wake() {
        wake.signal();
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try {
            for (Registration registration : multiplexer.registrations()) {
                release(registration);
            }
        } finally {
            resources.release();
        }
    }

    /** The memory has no scope that would catch a use after the close. */
    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The backend is closed");
        }
    }
}
