package io.tickloop.examples;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs an example by its name, which is the first argument. With none, it runs the demo. */
public final class Main {
    private interface Program {
        void run(String[] arguments) throws Exception;
    }

    private static final Map<String, Program> PROGRAMS = new TreeMap<>(Map.of(
            "demo", Demo::main,
            "single-timer", SingleTimer::main,
            "read-timeout", ReadTimeout::main,
            "common-timeouts", CommonTimeouts::main,
            "two-repeating-timers", TwoRepeatingTimers::main,
            "echo-server", EchoServer::main,
            "chat-server", ChatServer::main,
            "group-echo-server", GroupEchoServer::main));

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        try {
            run(arguments);
        } catch (IllegalArgumentException | IllegalStateException | IOException refusal) {
            System.err.println(refusal.getMessage());
            System.exit(2);
        }
    }

    static void run(String[] arguments) throws Exception {
        List<String> given =
                Stream.of(arguments).filter(word -> !word.isBlank()).toList();
        String name = given.isEmpty() ? "demo" : given.get(0);
        find(name).run(given.stream().skip(1).toArray(String[]::new));
    }

    private static Program find(String name) {
        return PROGRAMS.entrySet().stream()
                .filter(entry -> letters(entry.getKey()).equals(letters(name)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no example \"" + name + "\". Choose one of " + PROGRAMS.keySet()))
                .getValue();
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }
}
