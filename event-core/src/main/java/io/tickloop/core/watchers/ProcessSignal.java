package io.tickloop.core.watchers;

import io.tickloop.core.support.Text;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.Locale;
import java.util.Set;

/**
 * A signal that the program may catch. It reaches {@code sun.misc.Signal} by reflection, because naming that class
 * draws a compiler warning that cannot be suppressed. The kernel's signalfd is no alternative: it needs the signal
 * blocked in every thread, and the JVM starts threads of its own.
 */
public final class ProcessSignal {
    private static final Set<String> UNCATCHABLE = Set.of("KILL", "STOP");

    /** HotSpot refuses some of these itself, but would hand over the others and then crash or hang. */
    private static final Set<String> KEPT_BY_THE_JVM = Set.of("BUS", "FPE", "ILL", "QUIT", "SEGV", "USR2");

    private static final String SIGNAL_CLASS = "sun.misc.Signal";
    private static final String HANDLER_CLASS = "sun.misc.SignalHandler";

    private final String name;
    private final Object signal;
    private final int number;

    public ProcessSignal(String typed) {
        this.name = typed.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        if (UNCATCHABLE.contains(name)) {
            throw new IllegalArgumentException("No process can catch " + this + ": watch TERM instead");
        }
        if (KEPT_BY_THE_JVM.contains(name)) {
            throw new IllegalArgumentException(
                    "The JVM keeps " + this + " for itself: use another signal, such as HUP or USR1");
        }
        try {
            Class<?> type = Class.forName(SIGNAL_CLASS);
            this.signal = type.getConstructor(String.class).newInstance(name);
            this.number = (int) type.getMethod("getNumber").invoke(signal);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(
                    "This system has no signal " + Text.quote(typed) + ": give a name such as TERM, INT or HUP", e);
        } catch (ReflectiveOperationException e) {
            throw missingModule(e);
        }
    }

    int number() {
        return number;
    }

    /** Makes the action this signal's handler, and returns the earlier one. */
    Object install(Runnable action) {
        try {
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            return handleWith(MethodHandleProxies.asInterfaceInstance(
                    Class.forName(HANDLER_CLASS), MethodHandles.dropArguments(run, 0, signal.getClass())));
        } catch (ReflectiveOperationException e) {
            throw missingModule(e);
        }
    }

    void restore(Object earlierHandler) {
        handleWith(earlierHandler);
    }

    private Object handleWith(Object handler) {
        try {
            return signal.getClass()
                    .getMethod("handle", signal.getClass(), Class.forName(HANDLER_CLASS))
                    .invoke(null, signal, handler);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(
                    "The JVM does not hand over " + this + ": if it was started with -Xrs, leave that out", e);
        } catch (ReflectiveOperationException e) {
            throw missingModule(e);
        }
    }

    private static UnsupportedOperationException missingModule(ReflectiveOperationException cause) {
        return new UnsupportedOperationException("Signals need the JDK's module jdk.unsupported", cause);
    }

    @Override
    public String toString() {
        return "SIG" + name;
    }
}
