package io.tickloop.it;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;

/** Other code that uses {@code sun.misc.Signal}, by reflection since naming that class draws a warning. */
final class OtherSignalHandler {
    private final Class<?> signalType = Class.forName("sun.misc.Signal");
    private final Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    private final Object byDefault = handlerType.getField("SIG_DFL").get(null);
    private final Object ignore = handlerType.getField("SIG_IGN").get(null);
    private final Object signal;
    private final Object handler;
    private volatile Object earlier;

    /** One that chains calls the handler that it replaced, unless that is one of the two that cannot be called. */
    @SuppressWarnings("ReferenceEquality")
    OtherSignalHandler(String name, boolean chains, Runnable action) throws ReflectiveOperationException {
        signal = signalType.getConstructor(String.class).newInstance(name);
        handler = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                    action.run();
                    return chains && earlier != byDefault && earlier != ignore ? method.invoke(earlier, signal) : null;
                });
    }

    void enter() throws ReflectiveOperationException {
        earlier = install(handler);
    }

    void leave() throws ReflectiveOperationException {
        install(earlier);
    }

    /** Returns what calls the handler that this one replaced, with no allocation of its own. */
    MethodHandle earlierHandler() throws ReflectiveOperationException {
        return MethodHandles.insertArguments(
                MethodHandles.publicLookup().unreflect(handlerType.getMethod("handle", signalType)),
                0,
                earlier,
                signal);
    }

    void ignoreSignal() throws ReflectiveOperationException {
        install(ignore);
    }

    /** Sends the signal to this process. The JDK does that only while a Java handler is installed. */
    void raise() throws ReflectiveOperationException {
        signalType.getMethod("raise", signalType).invoke(null, signal);
    }

    private Object install(Object next) throws ReflectiveOperationException {
        return signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, next);
    }
}
