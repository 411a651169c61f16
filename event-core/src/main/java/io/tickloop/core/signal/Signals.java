package io.tickloop.core.signal;

import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The events of all bases that watch one signal. It is guarded by its monitor.
 *
 * <p>A process has one handler for each signal, and other code may replace it at any time. So a new subscriber puts a
 * {@link SignalRelay} on top, and the last to leave takes ours away only if it is still on top. The JDK tells which
 * handler that is only in exchange for another. So looking installs a relay too, which passes on a signal of that
 * instant. For the same reason a call that runs out of memory halfway leaves at worst a relay that passes signals on.
 */
final class Signals {
    private static final Map<Integer, Signals> BY_NUMBER = new HashMap<>();

    /**
     * A subscriber gets a new array, and one that leaves only empties its slot. So neither leaving nor a signal needs
     * memory, and a signal can be told without the monitor.
     */
    private @Nullable SignalListener[] events = {};

    private int subscribers;

    /** The relay behind each handler of ours that the JDK or other code still holds. */
    private final Map<Object, SignalRelay> relays = new WeakHashMap<>();

    private @Nullable MethodHandle handlerFactory;

    /** Whether a relay has been installed since ours were last taken away. */
    private boolean installed;

    private Signals() {}

    static synchronized Signals of(int number) {
        return BY_NUMBER.computeIfAbsent(number, unused -> new Signals());
    }

    synchronized void subscribe(ProcessSignal signal, SignalListener event) {
        if (slotOf(event) < 0) {
            @Nullable SignalListener[] next = new SignalListener[subscribers + 1];
            int slot = 0;
            for (SignalListener other : events) {
                if (other != null) {
                    next[slot++] = other;
                }
            }
            next[slot] = event;
            installRelay(signal);
            events = next;
            subscribers++;
        }
    }

    synchronized void unsubscribe(ProcessSignal signal, SignalListener event) {
        int slot = slotOf(event);
        if (slot >= 0) {
            events[slot] = null;
            subscribers--;
        }
        withdrawIfUnwatched(signal);
    }

    private int slotOf(SignalListener event) {
        int slot = events.length - 1;
        while (slot >= 0 && !event.equals(events[slot])) {
            slot--;
        }
        return slot;
    }

    /** Takes our handler away if it is on top and nobody watches. */
    synchronized void withdraw(ProcessSignal signal) {
        installed = true;
        withdrawIfUnwatched(signal);
    }

    private void withdrawIfUnwatched(ProcessSignal signal) {
        if (installed && subscribers == 0) {
            synchronized (signal.changeLock()) {
                signal.install(installRelay(signal).earlier);
            }
            installed = false;
        }
    }

    /** Whether this handler of other code is the one on top. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean isOnTop(ProcessSignal signal, Object handler) {
        synchronized (signal.changeLock()) {
            Object top = installRelay(signal).earlier;
            if (subscribers == 0) {
                signal.install(top);
            }
            return top == handler;
        }
    }

    /** A relay that replaces another takes over its earlier handler, so that ours never pile up. */
    private SignalRelay installRelay(ProcessSignal signal) {
        if (handlerFactory == null) {
            handlerFactory = signal.newHandlerFactory();
        }
        var relay = new SignalRelay(signal);
        Object handler = ProcessSignal.newHandler(handlerFactory, relay);
        relays.put(handler, relay);
        Object replaced = signal.install(handler);
        installed = true;
        // The class is asked first, so that no code of the other handler runs.
        SignalRelay ours = replaced.getClass() == handler.getClass() ? relays.get(replaced) : null;
        relay.earlier = ours == null ? replaced : ours.earlier;
        return relay;
    }

    /** Tells each event, and returns whether there was one. Telling may wait for a loop that wants the monitor. */
    boolean raise() {
        @Nullable SignalListener[] slots;
        synchronized (this) {
            slots = events;
        }
        boolean told = false;
        for (SignalListener event : slots) {
            if (event != null) {
                event.signalled();
                told = true;
            }
        }
        return told;
    }
}
