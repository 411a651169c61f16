package io.tickloop.bench.report;

import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Group;
import io.tickloop.bench.plan.Row;
import io.tickloop.bench.plan.Target;
import io.tickloop.bench.report.Verdict.Outcome;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The results of those of a row's contenders that ran. */
public record RowResult(Row row, List<Result> results) {
    List<Verdict> verdicts() {
        return row.targets().stream()
                .map(target -> switch (target) {
                    case Target.Ratio ratio -> judge(ratio);
                    case Target.Limit limit -> judge(limit);
                })
                .toList();
    }

    private Verdict judge(Target.Limit limit) {
        Metric metric = limit.metric();
        return best(limit.subject(), row.metric())
                .map(subject -> new Verdict(
                        limit.label(),
                        subject.headline(metric) + ": " + subject.contender().name(),
                        Outcome.of(subject.spread(metric).headline(metric) <= limit.atMost())))
                .orElse(new Verdict(limit.label(), "-", Outcome.NOT_MEASURED));
    }

    /** The spread runs from the subject's worst round against the peer's best, to the reverse. */
    private Verdict judge(Target.Ratio target) {
        Metric metric = target.metric();
        Optional<Result> subject = best(target.subject(), row.metric());
        Optional<Result> peer = best(target.peers(), metric);
        if (subject.isEmpty() || peer.isEmpty()) {
            return new Verdict(describe(target), "-", Outcome.NOT_MEASURED);
        }
        Spread above = (metric.higherIsBetter() ? subject : peer).orElseThrow().spread(metric);
        Spread below = (metric.higherIsBetter() ? peer : subject).orElseThrow().spread(metric);
        double ratio = above.median() / below.median();
        String measured = String.format(
                Locale.ROOT,
                "%.2fx (%.2f-%.2f): %s %s, %s %s%s",
                ratio,
                above.lowest() / below.highest(),
                above.highest() / below.lowest(),
                subject.get().contender().name(),
                subject.get().headline(metric),
                peer.get().contender().name(),
                peer.get().headline(metric),
                allRan(target.peers()) ? "" : " (not all peers ran)");
        Outcome outcome = target.atLeast().isPresent()
                ? Outcome.of(ratio >= target.atLeast().getAsDouble())
                : Outcome.NO_TARGET;
        return new Verdict(describe(target), measured, outcome);
    }

    private static String describe(Target.Ratio target) {
        String relation = target.atLeast().isPresent()
                ? target.atLeast().getAsDouble() + "x"
                : target.metric().label() + " against";
        return target.subject().label() + ": " + relation + " " + target.peers().label();
    }

    private Optional<Result> best(Group group, Metric metric) {
        Comparator<Result> ascending =
                Comparator.comparingDouble(result -> result.spread(metric).median());
        return results.stream()
                .filter(result -> group.members().test(result.contender()))
                .min(metric.higherIsBetter() ? ascending.reversed() : ascending);
    }

    private boolean allRan(Group group) {
        List<Contender> ran = results.stream().map(Result::contender).toList();
        return row.contenders().stream().filter(group.members()).allMatch(ran::contains);
    }
}
