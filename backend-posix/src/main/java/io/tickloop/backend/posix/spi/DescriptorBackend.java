package io.tickloop.backend.posix.spi;

import io.tickloop.backend.posix.NativeSupport;
import io.tickloop.backend.posix.PlatformThreads;
import io.tickloop.backend.posix.Registration;
import io.tickloop.backend.posix.Registrations;
import io.tickloop.backend.posix.Resources;
import io.tickloop.backend.posix.WakeDescriptor;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.util.Optional;

/**
 * A backend on a Linux system call that waits for descriptors. A subclass makes the call, in {@link #apply}, {@link
 * #remove}, {@link #poll} and {@link #report}. This class keeps the rest of the contract of {@link Backend}:
 *
 * <ul>
 *   <li>It finds a channel's descriptor, and keeps that open until {@link #remove} has returned, so that its number is
 *       not reused. It reports the channels that were closed.
 *   <li>A wake or an interrupt ends a wait, through the {@link #wakeDescriptor}.
 *   <li>A virtual thread leaves its wait to a pooled platform thread, and so pins no carrier.
 *   <li>A socket that is still connecting is not reported as readable before its time.
 * </ul>
 *
 * <p>The subclass is called by one thread at a time, though not always the same one, so it needs no lock and cannot use
 * a confined arena. A watch's {@linkplain Watch#attachment attachment} belongs to this class.
 */
public abstract class DescriptorBackend implements Backend {
    /** Closing a channel does not end a wait, so look this often. */
    private static final long CLOSE_CHECK_NANOS = 500_000_000;

    private final Resources resources;
    private final WakeDescriptor wake;
    private final Registrations registrations;
    private boolean lastHadResults;
    private boolean closed;

    /**
     * Opens the wake-up descriptor. If the subclass's constructor then fails, it must call {@code super.close()}.
     *
     * @throws IOException if the system refuses, or {@link #whyUnavailable} has a reason
     */
    @SuppressWarnings("this-escape") // The registrations call back only once there is a watch.
    protected DescriptorBackend() throws IOException {
        NativeSupport.require();
        resources = new Resources();
        try {
            wake = new WakeDescriptor(resources);
            registrations = new Registrations(new Changes(), wake, resources);
        } catch (IOException | RuntimeException | Error failure) {
            resources.release();
            throw failure;
        }
    }

    /**
     * Checks the system and the JVM's flags, for {@link BackendProvider#whyUnavailable}. It prints no warning.
     *
     * @return why this class cannot work in this JVM and what would help, or nothing if it can
     */
    public static Optional<String> whyUnavailable() {
        return NativeSupport.whyUnavailable();
    }

    /**
     * Adds a watch to the polls, or applies what it now wants.
     *
     * @param watch the watch
     * @param descriptor its raw descriptor, or that of its channel
     * @throws IOException if the system refuses. The watch is then removed, as after anything else that its first call
     *     throws.
     */
    protected abstract void apply(Watch watch, int descriptor) throws IOException;

    /**
     * Takes a watch out of the polls, if it is in them.
     *
     * @param watch the watch
     */
    protected abstract void remove(Watch watch);

    /**
     * Makes the system call, on all watches and the {@link #wakeDescriptor}, and keeps the results for {@link #report}.
     * A call that may block can come on another thread than the loop's.
     *
     * @param timeoutNanos the longest wait: zero for none, or {@link #FOREVER}
     * @return how many descriptors are ready, the wake-up descriptor included; zero after a timeout or a signal
     * @throws IOException if the call fails
     */
    protected abstract int poll(long timeoutNanos) throws IOException;

    /**
     * Passes each result of the last poll to {@link #ready}, or calls {@link #clearWake} for it.
     *
     * @param count what that poll returned, which is positive
     * @param sink takes the results
     * @throws IOException if the backend has failed
     */
    protected abstract void report(int count, Sink sink) throws IOException;

    /**
     * Tells the sink of as much of a result as it should hear: what the watch wants, or that its channel is closed. For
     * an error or a hang-up, pass true for all three flags.
     *
     * @param watch a watch that was applied and not removed
     * @param readable whether the kernel found it readable
     * @param writable whether the kernel found it writable
     * @param peerClosed whether the kernel found that the peer has closed its sending side
     * @param sink the argument of {@link #report}
     * @throws IOException if the system fails to tell whether a connect has failed
     */
    protected final void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed, Sink sink)
            throws IOException {
        registrations.report(Registration.of(watch), Registration.bits(readable, writable, peerClosed), sink);
    }

    /** {@return the descriptor that each poll must watch for reading, which a wake or an interrupt makes readable} */
    protected final int wakeDescriptor() {
        return wake.descriptor();
    }

    /** Makes the {@link #wakeDescriptor} unreadable again. A poll that watches it for edges has no need to. */
    protected final void clearWake() {
        wake.drain();
    }

    @Override
    public final void watch(Watch watch) throws IOException {
        requireOpen();
        registrations.watch(watch);
    }

    @Override
    public final void unwatch(Watch watch) throws IOException {
        if (!closed) {
            registrations.unwatch(watch);
        }
    }

    @Override
    public final void await(long timeoutNanos, Sink sink) throws IOException {
        requireOpen();
        long nanos = registrations.reportClosed(sink) ? 0 : timeoutNanos;
        if (nanos <= 0 && registrations.isEmpty()) {
            // There is nothing to find but a wake, which may as well end the next wait early.
            return;
        }
        int count = nanos <= 0 || Thread.currentThread().isInterrupted()
                ? poll(0)
                : pollOrSleep(registrations.hasChannels() ? Math.min(nanos, CLOSE_CHECK_NANOS) : nanos);
        lastHadResults = count > 0;
        if (count > 0) {
            report(count, sink);
        }
    }

    private int pollOrSleep(long timeoutNanos) throws IOException {
        // Preparing to sleep costs 100 ns to several system calls, which a busy loop is spared by looking first.
        if (lastHadResults || Thread.currentThread().isVirtual()) {
            int count = poll(0);
            if (count > 0) {
                return count;
            }
        }
        registrations.beginWait();
        try {
            return Thread.currentThread().isVirtual()
                    ? PlatformThreads.call(() -> poll(timeoutNanos))
                    : poll(timeoutNanos);
        } finally {
            registrations.endWait();
        }
    }

    @Override
    public final void wake() {
        wake.signal();
    }

    /**
     * Lets go of all channels, with no call of {@link #remove}, and closes the wake-up descriptor. A subclass that has
     * something to free overrides this, and calls it last. It may be called more than once.
     *
     * @throws IOException if the system reports an error
     */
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

    private final class Changes implements Registrations.Listener {
        @Override
        public void apply(Watch watch, int descriptor) throws IOException {
            DescriptorBackend.this.apply(watch, descriptor);
        }

        @Override
        public void remove(Watch watch) {
            DescriptorBackend.this.remove(watch);
        }
    }
}
