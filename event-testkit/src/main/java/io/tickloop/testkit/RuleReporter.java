package io.tickloop.testkit;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/** Runs each step of a case on a thread of its own. One that fails or hangs is reported as the rule that it checks. */
final class RuleReporter implements InvocationInterceptor {
    private static final Duration LIMIT = BackendCases.PATIENCE.multipliedBy(3);

    @Override
    public void interceptBeforeEachMethod(
            Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        intercept(step, method);
    }

    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        intercept(step, method);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        intercept(step, method);
    }

    private static void intercept(Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method)
            throws Throwable {
        Checks checks = method.getExecutable().getAnnotation(Checks.class);
        if (checks == null) {
            step.proceed(); // A method of the user's subclass.
        } else {
            run(checks.value(), LIMIT, step::proceed);
        }
    }

    static void run(Rule rule, Duration limit, Executable step) throws Throwable {
        var outcome = new CompletableFuture<Boolean>();
        var thread = new Thread(() -> execute(step, outcome), "tickloop-conformance");
        thread.setDaemon(true);
        thread.start();
        try {
            outcome.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            Throwable cause = failed.getCause();
            while (cause instanceof ExecutionException onAnotherThread) {
                cause = onAnotherThread.getCause();
            }
            throw cause instanceof TestAbortedException || cause instanceof Rule.Broken
                    ? cause
                    : rule.broken(String.valueOf(cause), cause);
        } catch (TimeoutException hung) {
            var place = new Throwable("The case is stuck here");
            place.setStackTrace(thread.getStackTrace());
            // The backend is closed next, which is safer once the wait has ended.
            thread.interrupt();
            thread.join(1_000);
            throw rule.broken("a call that does not return", place);
        }
    }

    private static void execute(Executable step, CompletableFuture<Boolean> outcome) {
        try {
            step.execute();
            outcome.complete(true);
        } catch (Throwable thrown) {
            outcome.completeExceptionally(thrown);
        }
    }
}
