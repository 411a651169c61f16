package io.tickloop.core;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * The two steps of the loop and the two of a producer on which the wake-up rests, with nothing in between. In a whole
 * turn they are so far apart that a missing fence does not show. The outcome has whether the loop saw the offer, and
 * whether the producer woke it.
 */
@JCStressTest
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "Each side missed the other")
@Outcome(expect = ACCEPTABLE, desc = "The loop does not sleep, or is woken")
@State
public class OfferAgainstAlarm {
    private static final Backend UNUSED = new Backend() {
        @Override
        public void watch(Watch watch) {}

        @Override
        public void unwatch(Watch watch) {}

        @Override
        public void await(long timeout, Sink sink) {}

        @Override
        public void wake() {}

        @Override
        public void close() {}
    };

    private final Alarm alarm = new Alarm(UNUSED);
    private final Lane lane = new Lane(Long.MAX_VALUE);

    OfferAgainstAlarm() {}

    @Actor
    void loop(ZZ_Result result) {
        alarm.set(2, false);
        result.r1 = lane.offered() > 0;
    }

    @Actor
    void producer(ZZ_Result result) {
        lane.offer(this);
        alarm.wakeBy(1, lane);
        result.r2 = alarm.wakeUps() > 0;
    }
}
