package io.tickloop.core.signal;

import io.tickloop.core.signal.SignalNames.DefaultAction;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Set;

/**
 * One installation of our handler for a signal. Code that has replaced it may call it or put it back at any later time,
 * so it works for good: it tells the watchers, and when there are none it acts as the handler that it replaced. The JDK
 * calls it on a new thread for each signal.
 */
final class SignalRelay {
    /** Never a relay. It is set under the monitor of {@link Signals}, which a signal passes before it reads this. */
    volatile Object earlier;

    private final ProcessSignal signal;

    /** Set while this thread is passing a signal on, which ends a chain of handlers that leads back here. */
    private final ThreadLocal<Boolean> passingOn = ThreadLocal.withInitial(() -> false);

    SignalRelay(ProcessSignal signal) {
        this.signal = signal;
        this.earlier = signal.byDefault;
    }

    /** The body of {@code SignalHandler.handle}. */
    void receive(Object jdkSignal) {
        if (signal.shared.raise() || passingOn.get()) {
            return;
        }
        passingOn.set(true);
        try {
            passOn(earlier);
        } finally {
            passingOn.remove();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void passOn(Object handler) {
        if (handler == signal.ignore) {
            return;
        }
        // A handler that chains to this one has taken the signal, and could not have called the default without us.
        boolean chained = isCalledByOtherHandler();
        if (handler == signal.byDefault) {
            if (!chained) {
                actAsDefault();
            }
            return;
        }
        if (chained && signal.shared.isOnTop(signal, handler)) {
            return; // It was installed before and after this one, and has been told.
        }
        if (!signal.tryCall(handler) && !chained) {
            sendAgain();
        }
    }

    /** Asks the stack, since which handler is installed may have changed since the signal came. */
    private static boolean isCalledByOtherHandler() {
        return StackWalker.getInstance(
                        Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES))
                .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .anyMatch(type -> type.getClassLoader() != null
                                && !type.getPackageName().equals(SignalRelay.class.getPackageName())));
    }

    private void actAsDefault() {
        DefaultAction action = SignalNames.defaultAction(signal.name());
        if (action != DefaultAction.IGNORE && !sendAgain() && action == DefaultAction.TERMINATE) {
            Runtime.getRuntime().halt(128 + signal.number()); // How a shell reports death by that signal.
        }
    }

    /**
     * Steps aside and has the system deliver the signal anew, and returns whether that worked. It takes a shell, since
     * the JDK raises only signals that have a Java handler.
     */
    private boolean sendAgain() {
        try {
            signal.shared.withdraw(signal);
            String command =
                    "kill -" + signal.number() + " " + ProcessHandle.current().pid();
            Process kill = new ProcessBuilder("/bin/sh", "-c", command)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            return kill.waitFor() == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true; // The shell goes on.
        } catch (IOException | OutOfMemoryError noShell) {
            return false;
        }
    }
}
