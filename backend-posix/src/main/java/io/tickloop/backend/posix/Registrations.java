package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The started watches of one backend, in a list that runs through them.
 *
 * <p>Only starting a watch needs memory, and a start that fails is rolled back. An end takes the watch off the list as
 * its last step, and the steps before are harmless to repeat.
 */
public final class Registrations {
    private final Listener listener;
    private final ChannelHolder channels;
    private final Resources resources;
    private @Nullable PollCalls pollCalls;
    private @Nullable Registration first;

    /** Whether there may be closed channels that the holder no longer lists. */
    private boolean mustScan;

    /** Tells the kernel of each change. */
    public interface Listener {
        void apply(Watch watch, int descriptor) throws IOException;

        void remove(Watch watch);
    }

    public Registrations(Listener listener, WakeDescriptor wake, Resources resources) {
        this.listener = listener;
        this.channels = new ChannelHolder(wake);
        this.resources = resources;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public boolean hasChannels() {
        return !channels.isEmpty();
    }

    /** From now until {@link #endWait}, an interrupt of this thread is also a wake. */
    public void beginWait() {
        channels.beginWait();
    }

    public void endWait() {
        channels.endWait();
    }

    public void watch(Watch watch) throws IOException {
        if (watch.attachment() instanceof Registration known) {
            apply(known);
            return;
        }
        Registration registration = start(watch);
        try {
            apply(registration);
        } catch (RuntimeException | Error failure) {
            unwatch(watch);
            throw failure;
        }
    }

    private Registration start(Watch watch) throws IOException {
        SelectableChannel channel = watch.channel();
        var registration =
                new Registration(watch, channel == null ? watch.descriptor() : JdkChannels.descriptorOf(channel));
        if (channel != null) {
            registration.key = channels.hold(channel, registration);
        }
        registration.next = first;
        if (first != null) {
            first.previous = registration;
        }
        first = registration;
        watch.attach(registration);
        return registration;
    }

    private void apply(Registration registration) throws IOException {
        if (registration.isClosed()) {
            end(registration);
            throw new ClosedChannelException();
        }
        registration.readWants();
        try {
            listener.apply(registration.watch, registration.descriptor());
        } catch (IOException refused) {
            end(registration);
            throw refused;
        }
    }

    public void unwatch(Watch watch) throws IOException {
        if (watch.attachment() instanceof Registration registration) {
            end(registration);
        }
    }

    private void end(Registration registration) throws IOException {
        listener.remove(registration.watch);
        release(registration);
    }

    private void release(Registration registration) throws IOException {
        try {
            if (registration.key != null) {
                channels.release(registration.key);
            }
        } catch (IOException closeFailed) {
            // Linux has freed the descriptor all the same.
            unlink(registration);
            throw closeFailed;
        }
        unlink(registration);
    }

    private void unlink(Registration registration) {
        if (registration.previous == null) {
            first = registration.next;
        } else {
            registration.previous.next = registration.next;
        }
        if (registration.next != null) {
            registration.next.previous = registration.previous;
        }
        registration.previous = null;
        registration.next = null;
        registration.watch.attach(null);
    }

    /**
     * Reports a result that has no bit for errors. Without that, a connect that failed looks like one that succeeded
     * and has data, so the kernel is asked which it is.
     */
    public void report(Registration registration, int happened, Backend.Sink sink) throws IOException {
        if (!registration.hasEarlyRead(happened)) {
            registration.report(happened, sink);
            return;
        }
        if (pollCalls == null) {
            pollCalls = new PollCalls(resources);
        }
        registration.report(happened | pollCalls.errorsOf(registration.descriptor()), sink);
    }

    /** Reports and ends the watches whose channels were closed, and returns whether there were any. */
    public boolean reportClosed(Backend.Sink sink) throws IOException {
        if (!mustScan && !channels.hasClosed()) {
            return false;
        }
        List<SelectionKey> keys = mustScan ? null : channels.takeClosed();
        mustScan = true;
        boolean reported = keys == null ? scanForClosed(sink) : reportEach(keys, sink);
        mustScan = false;
        return reported;
    }

    private boolean reportEach(List<SelectionKey> keys, Backend.Sink sink) throws IOException {
        boolean reported = false;
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).attachment() instanceof Registration registration) {
                sink.closed(registration.watch);
                end(registration);
                reported = true;
            }
        }
        return reported;
    }

    /** Takes O(n), but no memory. */
    private boolean scanForClosed(Backend.Sink sink) throws IOException {
        channels.forgetClosed();
        boolean reported = false;
        Registration registration = first;
        while (registration != null) {
            Registration next = registration.next;
            if (registration.isClosed()) {
                sink.closed(registration.watch);
                end(registration);
                reported = true;
            }
            registration = next;
        }
        return reported;
    }

    /** Ends every watch without the listener, which is closed. A second call goes on where a failed one stopped. */
    public void releaseAll() throws IOException {
        IOException failure = null;
        while (first != null) {
            try {
                release(first);
            } catch (IOException closeFailed) {
                failure = closeFailed;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
