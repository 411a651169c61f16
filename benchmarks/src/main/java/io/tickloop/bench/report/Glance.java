package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.plan.Peer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table that fits one screen: the rows that most users ask about, with a column for each scheduler. */
final class Glance {
    /** The title of each row, by the row's name. */
    static final Map<String, String> TITLES = Map.ofEntries(
            Map.entry("reset-10k", "Re-arm one of 10,000 timers"),
            Map.entry("reset-1m", "Re-arm one of a million"),
            Map.entry("expire-1m", "Fire one of a million"),
            Map.entry("executor-footprint", "Memory for a scheduled task"),
            Map.entry("producers-1", "Add and cancel from another thread"),
            Map.entry("producers-2", "Add and cancel from two threads"),
            Map.entry("burst", "Add and fire a burst from another thread"),
            Map.entry("executor-producers", "Schedule and cancel on the executor"),
            Map.entry("executor-tasks", "Run a task on the executor"),
            Map.entry("lateness-1ms", "Median lateness of a 1 ms timer"),
            Map.entry("lateness-channel", "Median lateness of a 0.1 ms timer beside I/O"),
            Map.entry("warm-up", "p99 lateness under load in a new JVM"),
            Map.entry("first-timer", "Time to a new JVM's first timer"),
            Map.entry("hello", "CPU time to answer a small request"));

    /** A column shows the best of its contenders. */
    private record Column(String heading, List<String> contenders) {
        Column(String heading, String... contenders) {
            this(heading, List.of(contenders));
        }

        String cell(RowResult outcome) {
            Metric metric = outcome.row().metric();
            return outcome.best(contender -> contenders.contains(contender.name()), metric)
                    .map(result -> result.headline(metric))
                    .orElse("");
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("Tickloop", Setup.CORE.name()),
            new Column("with epoll", Setup.LINUX.name()),
            new Column("Netty's loop", Peer.NETTY_NIO.label(), Peer.NETTY_EPOLL.label()),
            new Column("`ScheduledThreadPoolExecutor`", Peer.SCHEDULED_THREAD_POOL.label()),
            new Column("`ForkJoinPool`", Peer.FORK_JOIN_POOL.label()),
            new Column("`HashedWheelTimer`", Peer.HASHED_WHEEL_TIMER.label()));

    private Glance() {}

    static Table of(List<RowResult> outcomes) {
        Table table = new Table(line("", Column::heading));
        for (RowResult outcome : outcomes) {
            String title = TITLES.get(outcome.row().name());
            if (title != null) {
                table.add(line(title, column -> column.cell(outcome)));
            }
        }
        return table;
    }

    private static List<String> line(String title, Function<Column, String> cell) {
        return Stream.concat(Stream.of(title), COLUMNS.stream().map(cell)).toList();
    }
}
