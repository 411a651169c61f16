package io.tickloop.core;

import io.tickloop.WallSchedule;
import io.tickloop.core.support.Nanos;
import io.tickloop.core.support.Text;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a wall-clock timer fires. */
sealed interface WallTimes {
    /** The time to fire at, for a timer that is armed now, or null if there is none left. */
    @Nullable
    Instant next(Instant now);

    record Once(Instant time) implements WallTimes {
        @Override
        public Instant next(Instant now) {
            return time;
        }

        @Override
        public String toString() {
            return "at " + time;
        }
    }

    /** A user's schedule, whose answers it checks. */
    record Scheduled(WallSchedule schedule) implements WallTimes {
        @Override
        public @Nullable Instant next(Instant now) {
            Instant next = schedule.next(now);
            if (next != null && !next.isAfter(now)) {
                throw new IllegalStateException("The schedule does not advance: asked for a time after " + now
                        + ", it gave " + next + ". Return a later time, or null to end it.");
            }
            return next;
        }

        @Override
        public String toString() {
            boolean isOurs = schedule.getClass().getPackageName().equals(WallSchedule.class.getPackageName());
            return isOurs ? schedule.toString() : "by the schedule of " + Text.origin(schedule);
        }
    }

    record Aligned(Duration interval, Duration offset) implements WallTimes {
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
