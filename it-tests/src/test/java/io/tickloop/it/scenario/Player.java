package io.tickloop.it.scenario;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.Interest;
import io.tickloop.Ready;
import io.tickloop.Watcher;
import io.tickloop.core.Invariants;
import io.tickloop.it.scenario.Scenario.Line;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Plays one scenario on virtual time, through the public API. */
final class Player {
    private record Run(String event, int number) {}

    private final ManualClock clock;
    private final EventBase.Builder builder;
    private final int longestTrace;
    private final Map<String, Event> events = new HashMap<>();
    private final Map<String, Pipe> pipes = new HashMap<>();
    private final Map<String, Integer> runs = new HashMap<>();
    private final Map<Run, List<Line>> reactions = new HashMap<>();
    private final List<String> trace = new ArrayList<>();
    private EventBase base;
    private Throwable failure;

    private Player(long origin, UnaryOperator<EventBase.Builder> setup, int longestTrace) {
        this.clock = new ManualClock(origin);
        this.longestTrace = longestTrace;
        this.builder = setup.apply(VirtualTime.builder(clock)).errorHandler((event, error) -> {
            failure = error;
            base.breakLoop();
        });
    }

    static List<String> play(Scenario scenario, long origin, UnaryOperator<EventBase.Builder> setup)
            throws IOException {
        var player = new Player(origin, setup, scenario.expected().size());
        try {
            for (Line statement : scenario.statements()) {
                player.carryOut(statement);
                if (player.failure != null) {
                    throw new AssertionError(scenario + ": " + player.failure.getMessage(), player.failure);
                }
                if (player.isOverlong()) {
                    break;
                }
            }
            Invariants.check(player.base(), player.events.values());
            return player.trace;
        } finally {
            player.close();
        }
    }

    /** A trace that is too long differs already, and its run might never end. */
    private boolean isOverlong() {
        return trace.size() > longestTrace;
    }

    private EventBase base() {
        if (base == null) {
            base = builder.build();
        }
        return base;
    }

    private EventBase.Builder options() {
        if (base != null) {
            throw new IllegalArgumentException("options come first");
        }
        return builder;
    }

    private void carryOut(Line line) throws IOException {
        List<String> words = List.of(line.text().split(" ", -1));
        try {
            switch (words.getFirst()) {
                case "priorities" -> options().priorities(Integer.parseInt(words.get(1)));
                case "cached-time" -> options().cachedTime();
                case "timer", "reader" -> create(words);
                case "on" -> react(line);
                case "run" -> returned(base()::run);
                case "run-once" -> returned(base()::runOnce);
                case "run-nonblocking" -> returned(base()::runNonBlocking);
                default -> act(words);
            }
        } catch (IndexOutOfBoundsException e) {
            throw line.error("a word is missing");
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw line.error(e.getMessage());
        }
    }

    private void create(List<String> words) throws IOException {
        String name = words.get(1);
        Event event;
        if (words.getFirst().equals("timer")) {
            event = base().newTimer((self, ready) -> called(name, ready));
        } else {
            Pipe pipe = Pipe.open();
            pipes.put(name, pipe);
            pipe.source().configureBlocking(false);
            event = base().newIo(pipe.source(), Interest.READ, (self, ready) -> called(name, ready));
        }
        events.put(name, event);
        for (int i = 2; i < words.size(); i++) {
            switch (words.get(i)) {
                case "persist" -> event.persistent();
                case "priority" -> event.priority(Integer.parseInt(words.get(++i)));
                default -> throw new IllegalArgumentException("unknown option " + words.get(i));
            }
        }
    }

    private void react(Line line) {
        String[] headAndActions = line.text().split(":", 2);
        String[] head = headAndActions[0].strip().split(" ", -1);
        event(head[1]);
        List<Line> actions =
                reactions.computeIfAbsent(new Run(head[1], Integer.parseInt(head[2])), run -> new ArrayList<>());
        for (String action : headAndActions[1].split(";", -1)) {
            if (!action.isBlank()) {
                actions.add(new Line(action.strip(), line.place()));
            }
        }
    }

    private void act(List<String> words) throws IOException {
        switch (words.getFirst()) {
            case "add" -> add(event(words.get(1)), words);
            case "add-common" -> event(words.get(1)).add(base().commonTimeout(millis(words.get(2))));
            case "cancel" -> event(words.get(1)).cancel();
            case "activate" -> event(words.get(1)).activate();
            case "send" -> find(pipes, "reader", words.get(1)).sink().write(ByteBuffer.allocate(1));
            case "busy" -> clock.advance(millis(words.get(1)));
            case "exit-after" -> base().exitAfter(millis(words.get(1)));
            case "break" -> base().breakLoop();
            case "pending" -> note(words.get(1) + (event(words.get(1)).isPending() ? " is-pending" : " not-pending"));
            default -> throw new IllegalArgumentException("unknown statement");
        }
    }

    private static void add(Event event, List<String> words) {
        if (words.size() > 2) {
            event.add(millis(words.get(2)));
        } else if (event instanceof Watcher watcher) {
            watcher.add();
        } else {
            throw new IllegalArgumentException("a timer needs a delay");
        }
    }

    private void called(String name, Ready ready) throws IOException {
        note(name
                + (ready.isReadable() ? " read" : "")
                + (ready.isTimeout() ? " timeout" : "")
                + (ready.isManual() ? " manual" : ""));
        if (ready.isReadable()) {
            pipes.get(name).source().read(ByteBuffer.allocate(1));
        }
        var run = new Run(name, runs.merge(name, 1, Integer::sum));
        for (Line action : reactions.getOrDefault(run, List.of())) {
            carryOut(action);
        }
        if (isOverlong()) {
            base.breakLoop();
        }
    }

    private void returned(Runnable run) {
        run.run();
        note("returned");
    }

    private void note(String what) {
        trace.add(clock.elapsed().toMillis() + " " + what);
    }

    private Event event(String name) {
        return find(events, "event", name);
    }

    private static <T> T find(Map<String, T> known, String kind, String name) {
        if (!known.containsKey(name)) {
            throw new IllegalArgumentException("there is no " + kind + " " + name);
        }
        return known.get(name);
    }

    private static Duration millis(String number) {
        return Duration.ofMillis(Long.parseLong(number));
    }

    private void close() throws IOException {
        if (base != null) {
            base.close();
        }
        for (Pipe pipe : pipes.values()) {
            pipe.source().close();
            pipe.sink().close();
        }
    }
}
