package io.tickloop;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A callback or a task that is blocking its loop.
 *
 * @param threadName the loop's thread
 * @param culprit a description of the event or the task
 * @param duration how long it has run, at least
 * @param stack where the loop's thread is, innermost frame first
 * @see EventBase.Builder#detectStalls(Duration, java.util.function.Consumer)
 */
public record Stall(String threadName, String culprit, Duration duration, List<StackTraceElement> stack) {
    @Override
    public String toString() {
        return threadName + " has been blocked for " + duration.toMillis() + " ms by " + culprit
                + stack.stream().map(frame -> "\n\tat " + frame).collect(Collectors.joining());
    }
}
