package io.tickloop.backend.nio;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Selector} that notices when running out of memory or stack may have damaged it, and can then be replaced.
 *
 * <p>The JDK queues new interests and cancelled keys for the next select, which takes each off its queue and then
 * allocates. A failure there loses the entry, so a channel is never polled or never released. A queue that fails to
 * grow overwrites its entries, and a failed registration can leave a key that its channel does not know. A key can be
 * cancelled only once, so nothing but closing the selector mends all of that.
 *
 * <p>{@link #wakeup} is for any thread.
 */
final class GuardedSelector {
    /** Far more than opening or closing a selector allocates. */
    private static final int HEADROOM_BYTES = 16 * 1024;

    /** Keeps the JIT from removing the allocation in {@link #requireHeadroom}. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte @Nullable [] headroom;

    private final Opener opener;

    /** Null until {@link #ensureOpen}. */
    private volatile @Nullable Selector opened;

    private boolean changesQueued;
    private boolean damaged;

    /** The keys that were cancelled here, and that the next select drops. */
    private int cancelled;

    GuardedSelector(Opener opener) {
        this.opener = opener;
    }

    /** It has to come before the first use of a key. */
    void ensureOpen() throws IOException {
        if (opened == null) {
            open();
        }
    }

    private void open() throws IOException {
        requireHeadroom(); // The JDK leaks descriptors if it runs out of memory while it opens a selector.
        opened = opener.open();
    }

    private Selector selector() {
        return requireNonNull(opened);
    }

    boolean isDamaged() {
        return damaged;
    }

    void markDamaged() {
        damaged = true;
    }

    boolean hasCancelledKeys() {
        return cancelled > 0;
    }

    /** Counts the keys that neither were cancelled here nor have been dropped because their channel is closed. */
    int countKeys() {
        return selector().keys().size() - cancelled;
    }

    boolean hasKeyFor(SelectableChannel channel) {
        return channel.keyFor(selector()) != null;
    }

    SelectionKey register(Registration registration) throws ClosedChannelException {
        int operations = registration.wantedOperations();
        changesQueued = true;
        try {
            return registration.channel().register(selector(), operations, registration);
        } catch (VirtualMachineError exhausted) {
            damaged = true;
            throw exhausted;
        }
    }

    /** Throws only if the key is still valid. */
    void cancel(SelectionKey key) {
        if (!selector().isOpen() || !selector().keys().contains(key)) {
            return;
        }
        try {
            key.cancel();
        } catch (VirtualMachineError exhausted) {
            if (key.isValid()) {
                throw exhausted;
            }
            damaged = true;
        }
        changesQueued = true;
        cancelled++;
    }

    /** Lets go of the channels whose keys are cancelled. */
    void dropCancelledKeys() throws IOException {
        select(stillReadyAtTheNextWait -> {}, 0);
    }

    /** Selects for up to that long, where zero means not to wait. */
    int select(Consumer<SelectionKey> action, long millis) throws IOException {
        try {
            int selected =
                    millis == 0 ? selector().selectNow(action) : selector().select(action, millis);
            changesQueued = false;
            cancelled = 0;
            return selected;
        } catch (VirtualMachineError exhausted) {
            damaged |= changesQueued;
            throw exhausted;
        }
    }

    void wakeup() {
        Selector selector = opened;
        if (selector != null) {
            selector.wakeup();
        }
    }

    /** Moves to a selector with no keys. Closing first leaves descriptors free even at the process's limit. */
    void replace() throws IOException {
        closeSelector();
        open();
        forgetChanges();
    }

    void close() throws IOException {
        closeSelector();
        forgetChanges();
    }

    private void forgetChanges() {
        changesQueued = false;
        cancelled = 0;
        damaged = false;
    }

    /** A selector closes only once: it frees its descriptors, and then allocates in order to release its channels. */
    private void closeSelector() throws IOException {
        if (opened == null || !selector().isOpen()) {
            return;
        }
        if (!selector().keys().isEmpty()) {
            requireHeadroom();
            if (damaged) {
                dropOrphans();
            }
        }
        selector().close();
    }

    /** Java 17 throws when it drops a key that its channel does not know, which would end a close half way. */
    private void dropOrphans() throws IOException {
        for (SelectionKey key : selector().keys()) {
            if (!key.equals(key.channel().keyFor(selector()))) {
                key.cancel();
                try {
                    selector().selectNow(stillReadyAtTheNextWait -> {});
                } catch (NullPointerException afterDroppingIt) {
                    // The key is gone all the same.
                }
            }
        }
    }

    /** Throws {@link OutOfMemoryError} now, or leaves garbage that makes room for the next step. */
    private static void requireHeadroom() {
        headroom = new byte[HEADROOM_BYTES];
        headroom = null;
    }

    @FunctionalInterface
    interface Opener {
        Selector open() throws IOException;
    }
}
