package io.tickloop.it.support;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

/** Assertions on what a message says. */
public final class Refusals {
    private Refusals() {}

    public static <T extends Throwable> T assertRefused(Class<T> type, Executable call, String... phrases) {
        T error = assertThrows(type, call);
        assertContains(error.getMessage(), phrases);
        return error;
    }

    public static void assertContains(String text, String... phrases) {
        for (String phrase : phrases) {
            assertTrue(text.contains(phrase), () -> "<" + phrase + "> is not in: " + text);
        }
    }
}
