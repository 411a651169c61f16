package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.timers.Pause;
import io.tickloop.bench.timers.Pause.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The rows on how long one turn can hold the loop. */
record PauseRows(Scale scale, Contenders contenders) {
    /** Without it, the page faults of a new heap would count as the loop's CPU time. */
    private static final String PRE_TOUCH = "-XX:+AlwaysPreTouch";

    /** Deadlines as dense as in {@code expire-1m}. */
    private static final long SPREAD = 100;

    private static final long EQUAL = 0;

    List<Row> all() {
        List<Row> rows = new ArrayList<>(ofSize(1, Conditions.longRounds(3, PRE_TOUCH)));
        rows.addAll(ofSize(10, Conditions.longRounds(1, "-Xms2g", "-Xmx2g", PRE_TOUCH)));
        return rows;
    }

    private List<Row> ofSize(int millions, Conditions conditions) {
        List<Setup> withCommon = Contenders.usualAnd(Setup.COMMON);
        List<Row> rows = new ArrayList<>();
        for (Source source : Source.values()) {
            rows.add(pause(millions, EQUAL, source, withCommon).under(conditions));
            rows.add(pause(millions, SPREAD, source, Contenders.USUAL).under(conditions));
        }
        return rows;
    }

    private Row pause(int millions, long spacing, Source source, List<Setup> setups) {
        Pause job = new Pause(scale.of(millions * 1_000_000, 1_000), spacing, source);
        String deadlines = spacing == EQUAL ? "equal" : "spread";
        String name =
                "pause-" + millions + "m-" + deadlines + "-" + source.name().toLowerCase(Locale.ROOT);
        String description = millions + ",000,000 timers with " + deadlines + " deadlines, changed by "
                + (source == Source.CALLBACKS ? "callbacks" : "another thread");
        return new Row(name, description, Metric.TURN, contenders.forPauses(job, setups))
                .limits(Metric.TURN, 2, "no turn over 2 ms");
    }
}
