package io.tickloop.core.support;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A point in a loop's life that other threads wait for, such as its close. Unlike the JDK's latches it works with a
 * full heap, and it can give up on a loop whose thread is inside {@link System#exit}. That thread waits for the
 * shutdown hooks, so a hook must not wait for it. It is thread-safe.
 */
public final class Latch {
    private static final long POLL_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    private final Queue<Thread> waiters = new ConcurrentLinkedQueue<>();
    private volatile boolean open;

    public boolean isOpen() {
        return open;
    }

    public void open() {
        open = true;
        for (Thread waiter = waiters.poll(); waiter != null; waiter = waiters.poll()) {
            LockSupport.unpark(waiter);
        }
    }

    /** Waits for up to the timeout, and returns whether it is open. */
    public boolean await(long timeout) throws InterruptedException {
        if (open) {
            return true;
        }
        long start = System.nanoTime();
        waiters.add(Thread.currentThread());
        try {
            for (long left = timeout; !open; left = timeout - (System.nanoTime() - start)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (left <= 0) {
                    return false;
                }
                LockSupport.parkNanos(this, left);
            }
            return true;
        } finally {
            waiters.remove(Thread.currentThread());
        }
    }

    /** Waits, whatever interrupts come, until it is open or the thread that should open it is ending the JVM. */
    public void awaitUnlessExiting(Supplier<@Nullable Thread> opener) {
        if (open) {
            return;
        }
        Thread shutdownHook = askToBeWoken();
        boolean interrupted = false;
        while (!open) {
            if (shutdownHook != null && isWaitingForShutdown(shutdownHook)) {
                LockSupport.park(this);
            } else if (isExiting(opener.get())) {
                break;
            } else {
                LockSupport.parkNanos(this, POLL_INTERVAL);
            }
            interrupted |= Thread.interrupted();
        }
        if (shutdownHook != null) {
            withdraw(shutdownHook);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has this thread unparked when the latch opens or the JVM begins to shut down. If that fails, it has to poll. */
    private @Nullable Thread askToBeWoken() {
        try {
            Thread waiter = Thread.currentThread();
            waiters.add(waiter);
            var shutdownHook = new Thread(null, new Unpark(waiter), "tickloop-shutdown", 0, false);
            Runtime.getRuntime().addShutdownHook(shutdownHook);
            return shutdownHook;
        } catch (IllegalStateException | SecurityException | OutOfMemoryError shuttingDownOrRefused) {
            return null;
        }
    }

    private static void withdraw(Thread shutdownHook) {
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException | OutOfMemoryError ignored) {
            // The JVM is shutting down, and has started the hook.
        }
    }

    /** Goes through a wait that ends at once, so that the JVM has linked its code before the heap is ever full. */
    public static void rehearse() {
        var latch = new Latch();
        Thread current = Thread.currentThread();
        latch.waiters.add(current);
        latch.waiters.add(current);
        latch.waiters.remove(current);
        Thread shutdownHook = latch.askToBeWoken();
        latch.open();
        LockSupport.parkNanos(latch, 1); // Uses up the permit that this has left.
        if (shutdownHook != null && isWaitingForShutdown(shutdownHook)) {
            withdraw(shutdownHook);
        }
    }

    private static boolean isWaitingForShutdown(Thread shutdownHook) {
        return shutdownHook.getState() == Thread.State.NEW;
    }

    public static boolean isJvmShuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread()); // A running thread is no hook yet.
            return false;
        } catch (IllegalStateException shuttingDown) {
            return true;
        } catch (SecurityException cannotTell) {
            return false;
        }
    }

    /** Whether the thread is inside {@link Runtime#exit}, from which it never returns. */
    public static boolean isExiting(@Nullable Thread thread) {
        if (thread == null) {
            return false;
        }
        try {
            for (StackTraceElement frame : thread.getStackTrace()) {
                if (frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit")) {
                    return true;
                }
            }
        } catch (OutOfMemoryError error) {
            HeapReserve.releaseFor(error); // For the next look.
        }
        return false;
    }

    private record Unpark(Thread waiter) implements Runnable {
        @Override
        public void run() {
            LockSupport.unpark(waiter);
        }
    }
}
