package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/** Each case has a rule, each rule is in the manual, and a failure names it. */
class RulesTest {
    @Test
    void theManualHasEveryRule() throws IOException {
        List<String> manual = Files.readAllLines(Path.of("../docs/extending.md"));
        for (Rule rule : Rule.values()) {
            String row = "| " + rule.title + " | " + rule.text + " |";
            assertTrue(manual.contains(row), row);
        }
    }

    @Test
    void everyCaseHasARuleAndEveryRuleACase() {
        Set<Rule> checked = EnumSet.noneOf(Rule.class);
        for (Class<?> group : BackendConformance.class.getDeclaredClasses()) {
            for (Method method : group.getSuperclass().getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    Checks checks = method.getAnnotation(Checks.class);
                    assertNotNull(checks, method::toString);
                    checked.add(checks.value());
                }
            }
        }
        assertEquals(EnumSet.allOf(Rule.class), checked);
    }

    @Test
    void aFailureNamesTheRuleAndKeepsItsCause() {
        var cause = new IOException("no luck");
        Throwable failure = failureOf(Duration.ofMinutes(1), () -> {
            throw cause;
        });
        assertEquals(
                "Broken rule \"Wake\" of docs/extending.md: " + Rule.WAKE.text + " Found: " + cause,
                failure.getMessage());
        assertSame(cause, failure.getCause());
    }

    @Test
    void aHangNamesTheRuleAndIsInterrupted() throws InterruptedException {
        var interrupted = new CountDownLatch(1);
        Throwable failure = failureOf(Duration.ofMillis(50), () -> {
            assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
            interrupted.countDown();
        });
        assertTrue(failure.getMessage().matches("Broken rule \"Wake\".+does not return"), failure::getMessage);
        interrupted.await();
    }

    @Test
    void aSkipOrAnotherRulePassesThrough() {
        Stream.of(new TestAbortedException(), Rule.SINK.broken("twice", null))
                .forEach(thrown -> assertSame(thrown, failureOf(Duration.ofMinutes(1), () -> {
                    throw thrown;
                })));
    }

    private static Throwable failureOf(Duration limit, Executable step) {
        return assertThrows(Throwable.class, () -> RuleReporter.run(Rule.WAKE, limit, step));
    }
}
