package io.tickloop.bench.plan;

import java.util.function.Predicate;

/** Some of a row's contenders, of which the best stands for all. */
public record Group(String label, Predicate<Contender> members) {
    static final Group TICKLOOP = new Group("Tickloop", contender -> contender.side() == Contender.Side.TICKLOOP);
    static final Group CACHED =
            new Group("cached time", contender -> contender.name().endsWith("-cached"));
    static final Group JVM = new Group("the best JVM peer", contender -> contender.side() == Contender.Side.JVM);
    static final Group ORDERED_JVM = new Group(
            "the best ordered JVM peer",
            JVM.members().and(only(Contenders.HASHED_WHEEL).members().negate()));
    static final Group LIBEVENT =
            new Group("libevent", contender -> contender.name().startsWith("libevent"));

    static Group only(String name) {
        return new Group(name, contender -> contender.name().equals(name));
    }
}
