package io.tickloop.examples;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs an example by its name, which is the first argument; the rest are its {@link Settings}. The default is the demo.
 */
public final class Main {
    private interface Program {
        void run(String[] arguments) throws Exception;
    }

    private static final Map<String, Program> PROGRAMS = new TreeMap<>(Map.ofEntries(
            Map.entry("demo", withoutSettings(Demo::main)),
            Map.entry("single-timer", withoutSettings(SingleTimer::main)),
            Map.entry("read-timeout", withoutSettings(ReadTimeout::main)),
            Map.entry("common-timeouts", withoutSettings(CommonTimeouts::main)),
            Map.entry("two-repeating-timers", withoutSettings(TwoRepeatingTimers::main)),
            Map.entry("echo-server", EchoServer::main),
            Map.entry("group-echo-server", GroupEchoServer::main),
            Map.entry("chat-server", ChatServer::main),
            Map.entry("cache", CacheServer::main),
            Map.entry("proxy", ProxyServer::main),
            Map.entry("http-hello", HelloServer::main),
            Map.entry("https-get", HttpsGet::main)));

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        try {
            run(arguments);
        } catch (IllegalArgumentException | IllegalStateException | IOException refusal) {
            System.err.println(Text.printable(String.valueOf(refusal.getMessage())));
            System.exit(2);
        }
    }

    static void run(String[] arguments) throws Exception {
        List<String> given =
                Stream.of(arguments).filter(word -> !word.isBlank()).toList();
        String name = given.isEmpty() ? "demo" : given.get(0);
        find(name).run(given.stream().skip(1).toArray(String[]::new));
    }

    private static Program withoutSettings(Program program) {
        return arguments -> {
            if (arguments.length > 0) {
                throw new IllegalArgumentException("This example has no settings, but was given " + arguments[0]);
            }
            program.run(arguments);
        };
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
