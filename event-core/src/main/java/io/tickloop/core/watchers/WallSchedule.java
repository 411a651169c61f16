package io.tickloop.core.watchers;

import io.tickloop.core.support.Nanos;
import java.time.Duration;
import java.time.Instant;

/** When a wall-clock timer fires. */
public sealed interface WallSchedule {
    /** The time to fire at, for a timer that is armed now. */
    Instant next(Instant now);

    record Once(Instant time) implements WallSchedule {
        @Override
        public Instant next(Instant now) {
            return time;
        }

        @Override
        public String toString() {
            return "at " + time;
        }
    }

    record Aligned(Duration interval, Duration offset) implements WallSchedule {
        /** Far beyond any use, and small enough that no sum below overflows. */
        private static final Duration LONGEST = Duration.ofDays(365_000_000);

        public Aligned {
            Nanos.ofPositive(interval, "interval of a wall-clock timer");
            interval = interval.compareTo(LONGEST) > 0 ? LONGEST : interval;
            if (offset.compareTo(LONGEST) > 0 || offset.compareTo(LONGEST.negated()) < 0) {
                throw new IllegalArgumentException("The offset " + offset + " is more than a million years");
            }
        }

        @Override
        public Instant next(Instant now) {
            Duration sinceAnchor =
                    Duration.ofSeconds(now.getEpochSecond(), now.getNano()).minus(offset);
            Duration intoInterval = sinceAnchor.minus(interval.multipliedBy(sinceAnchor.dividedBy(interval)));
            return intoInterval.isNegative() ? now.minus(intoInterval) : now.plus(interval.minus(intoInterval));
        }

        @Override
        public String toString() {
            return "every " + interval + " at offset " + offset;
        }
    }
}
