package io.tickloop.net;

import io.tickloop.EventBase;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.BooleanSupplier;

/** Makes a base that has no room for the tasks of connections whenever a test says so. */
final class FullHeapBase {
    private FullHeapBase() {}

    /** Passes calls on to the real base, but {@code executeUnlimited} throws the error if the heap is full. */
    @SuppressWarnings("ReferenceEquality")
    static EventBase around(EventBase real, BooleanSupplier heapIsFull, OutOfMemoryError error) {
        InvocationHandler calls = (proxy, method, arguments) -> {
            if (method.getName().equals("executeUnlimited") && heapIsFull.getAsBoolean()) {
                throw error;
            }
            if (method.getName().equals("equals")) {
                return proxy == arguments[0];
            }
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        };
        return (EventBase)
                Proxy.newProxyInstance(FullHeapBase.class.getClassLoader(), new Class<?>[] {EventBase.class}, calls);
    }
}
