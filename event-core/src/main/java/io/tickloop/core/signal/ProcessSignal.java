package io.tickloop.core.signal;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNullElse;

import io.tickloop.core.support.Text;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;

/**
 * A signal that the program may catch, and the calls of {@code sun.misc.Signal} for it. Those go by reflection, because
 * naming that class draws a compiler warning that cannot be suppressed. The kernel's signalfd is no alternative: it
 * needs the signal blocked in every thread, and the JVM starts threads of its own.
 */
public final class ProcessSignal {
    /** The JDK's {@code SIG_DFL}. */
    final Object byDefault;

    /** The JDK's {@code SIG_IGN}. */
    final Object ignore;

    /** What all events of this signal share. */
    final Signals shared;

    private final String name;
    private final int number;
    private final Class<?> signalType;
    private final Class<?> handlerType;
    private final Object signal;
    private final MethodHandle install;
    private final MethodHandle call;

    public ProcessSignal(String typed) {
        name = SignalNames.canonical(typed);
        SignalNames.checkWatchable(name);
        try {
            signalType = Class.forName("sun.misc.Signal");
            handlerType = Class.forName("sun.misc.SignalHandler");
            signal = signalType.getConstructor(String.class).newInstance(name);
            number = (int) signalType.getMethod("getNumber").invoke(signal);
            byDefault = handlerType.getField("SIG_DFL").get(null);
            ignore = handlerType.getField("SIG_IGN").get(null);
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            install = lookup.findStatic(signalType, "handle", methodType(handlerType, signalType, handlerType))
                    .asType(methodType(Object.class, Object.class, Object.class));
            call = lookup.findVirtual(handlerType, "handle", methodType(void.class, signalType))
                    .asType(methodType(void.class, Object.class, Object.class));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalArgumentException(
                    "This system has no signal " + Text.quote(typed) + ": give a name such as " + SignalNames.advice(),
                    e);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException("Signals need the JDK's module jdk.unsupported", e);
        }
        shared = Signals.of(number);
    }

    /** Does nothing if the listener is subscribed already. If it throws, the listener is not subscribed. */
    public void subscribe(SignalListener listener) {
        shared.subscribe(this, listener);
    }

    /** If it runs out of memory, the listener is gone all the same, and another call does the rest. */
    public void unsubscribe(SignalListener listener) {
        shared.unsubscribe(this, listener);
    }

    String name() {
        return name;
    }

    int number() {
        return number;
    }

    /** The monitor that the JDK holds while it changes a handler. Holding it makes several changes one. */
    Object changeLock() {
        return signalType;
    }

    /** Returns what makes a {@code SignalHandler} of a relay. Unlike a proxy, that allocates nothing for a call. */
    MethodHandle newHandlerFactory() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType handle = methodType(void.class, signalType);
        try {
            MethodHandle receive =
                    lookup.findVirtual(SignalRelay.class, "receive", methodType(void.class, Object.class));
            return LambdaMetafactory.metafactory(
                            lookup, "handle", methodType(handlerType, SignalRelay.class), handle, receive, handle)
                    .getTarget();
        } catch (ReflectiveOperationException | LambdaConversionException e) {
            throw unchecked(e);
        }
    }

    static Object newHandler(MethodHandle factory, SignalRelay relay) {
        try {
            return factory.invoke(relay);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Makes a {@code SignalHandler} this signal's, and returns the earlier one. */
    Object install(Object handler) {
        try {
            return requireNonNullElse((Object) install.invokeExact(signal, handler), byDefault);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The JVM does not hand over " + this + ": if it was started with -Xrs, leave that out", e);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Calls a {@code SignalHandler}, and returns false if it is a native one, which only the system can call. */
    boolean tryCall(Object handler) {
        try {
            call.invokeExact(handler, signal);
            return true;
        } catch (UnsupportedOperationException e) {
            // The JDK wraps native handlers and its own Java ones alike, so only this tells them apart.
            if (handler.getClass().getModule().equals(signalType.getModule())) {
                return false;
            }
            throw e;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }

    @Override
    public String toString() {
        return "SIG" + name;
    }
}
