package io.tickloop.bench.plan;

import io.tickloop.bench.measure.Setup;
import io.tickloop.bench.plan.Contender.Side;
import java.util.function.Predicate;

/** Some of a row's contenders. */
public record Group(String label, Predicate<Contender> members) {
    public static final Group CORE = of(Setup.CORE.name(), Side.CORE);
    public static final Group LINUX = of(Setup.LINUX.name(), Side.LINUX);
    public static final Group HEAP = only(Setup.HEAP);
    public static final Group JVM = of("the best JVM peer", Side.JVM);
    public static final Group C = new Group(
            "the best C peer", contender -> contender.side() == Side.C || contender.side() == Side.JVM_WITH_C);

    static final Group TICKLOOP =
            new Group("Tickloop", contender -> contender.side().isTickloop());
    static final Group ORDERED_JVM = new Group(
            "the best ordered JVM peer",
            JVM.members().and(only(Peer.HASHED_WHEEL_TIMER).members().negate()));
    static final Group LIBEVENT =
            new Group("libevent", contender -> contender.name().startsWith("libevent"));

    static Group only(Setup setup) {
        return only(setup.name());
    }

    static Group only(Peer peer) {
        return only(peer.label());
    }

    static Group only(String name) {
        return new Group(name, contender -> contender.name().equals(name));
    }

    private static Group of(String label, Side side) {
        return new Group(label, contender -> contender.side() == side);
    }
}
