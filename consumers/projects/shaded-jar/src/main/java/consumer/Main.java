package consumer;

import java.lang.management.ManagementFactory;
import java.util.List;

/** Runs by {@code java -jar} with no flags, and finds the providers of every merged jar. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Claims.check(
                "the JVM flags",
                List.of(),
                ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .filter(flag -> flag.startsWith("--"))
                        .toList());
        Claims.checkBackendsFound("epoll", "nio", "poll");
        Claims.checkLoopRunsOn("epoll");
    }
}
