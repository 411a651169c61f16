package io.tickloop.core.support;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps threads from waiting for one that is inside {@link System#exit}. That thread never returns, and waits for the
 * shutdown hooks, so a hook that waited for it would hang the JVM. Any thread may use it.
 */
public final class JvmExit {
    /** How often a waiter should ask {@link #isCalledBy}. */
    public static final long POLL_MILLIS = 20;

    private JvmExit() {}

    /**
     * Waits on a monitor, whatever interrupts come, until the condition holds or the thread that should bring it about
     * is ending the JVM. Returns whether it holds.
     */
    public static boolean awaitUnlessCalled(
            Object monitor, BooleanSupplier condition, Supplier<@Nullable Thread> awaited) {
        if (condition.getAsBoolean()) {
            return true;
        }
        Thread hook = notifyAtShutdown(monitor);
        boolean interrupted = false;
        try {
            synchronized (monitor) {
                while (!condition.getAsBoolean()) {
                    boolean willBeTold = hook != null && hook.getState() == Thread.State.NEW;
                    if (!willBeTold && isCalledBy(awaited.get())) {
                        return false;
                    }
                    try {
                        monitor.wait(willBeTold ? 0 : POLL_MILLIS);
                    } catch (InterruptedException e) {
                        interrupted = true;
                    }
                }
                return true;
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (hook != null) {
                tryRemove(hook);
            }
        }
    }

    /** Returns the shutdown hook that does it, or null if the JVM takes none any more. */
    private static @Nullable Thread notifyAtShutdown(Object monitor) {
        Runnable notify = () -> {
            synchronized (monitor) {
                monitor.notifyAll();
            }
        };
        try {
            var hook = new Thread(null, notify, "tickloop-shutdown", 0, false);
            Runtime.getRuntime().addShutdownHook(hook);
            return hook;
        } catch (IllegalStateException | SecurityException shuttingDownOrRefused) {
            return null;
        }
    }

    /** Returns false if the JVM is shutting down. */
    private static boolean tryRemove(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            return true;
        } catch (IllegalStateException shuttingDown) {
            return false;
        } catch (SecurityException cannotTell) {
            return true;
        }
    }

    public static boolean hasBegun() {
        return !tryRemove(Thread.currentThread()); // Before the shutdown, a running thread is no hook.
    }

    /** Whether the thread is inside {@link Runtime#exit}. */
    public static boolean isCalledBy(@Nullable Thread thread) {
        if (thread == null) {
            return false;
        }
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("java.lang.Runtime")
                    && frame.getMethodName().equals("exit")) {
                return true;
            }
        }
        return false;
    }
}
