package io.tickloop.bench;

import io.tickloop.bench.plan.Contender;
import io.tickloop.bench.plan.Row;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The rows and contenders that a command line asks for. */
record Selection(List<Row> rows, Set<String> contenders) {
    /** Tickloop's contenders all run unless the peers include some of them. */
    static Selection of(List<Row> all, String rows, String peers) {
        Set<String> rowNames =
                Names.select("row", rows, all.stream().map(Row::name).toList());
        List<Contender> everybody =
                all.stream().flatMap(row -> row.contenders().stream()).toList();
        Set<String> named = Names.select(
                "peer",
                peers,
                everybody.stream().map(Contender::name).distinct().toList());
        List<String> ours = everybody.stream()
                .filter(contender -> contender.side().isTickloop())
                .map(Contender::name)
                .toList();
        if (Collections.disjoint(named, ours)) {
            named.addAll(ours);
        }
        return new Selection(
                all.stream().filter(row -> rowNames.contains(row.name())).toList(), named);
    }

    List<Contender> contendersOf(Row row) {
        return row.contenders().stream()
                .filter(contender -> contenders.contains(contender.name()))
                .toList();
    }
}
