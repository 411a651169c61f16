package io.tickloop;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The times at which a {@linkplain EventBase#newWallTimer(WallSchedule, Callback) wall-clock timer} fires. It has one
 * method, so that a lambda can plug in any calendar or cron parser.
 *
 * <p>It is asked on the thread that adds the timer, and then on the loop's thread before each run and after the system
 * time was set back. So it should be quick, and its answer should depend only on its argument.
 */
@FunctionalInterface
public interface WallSchedule {
    /**
     * Finds the next time.
     *
     * @param after usually the present
     * @return the first time that is later than that, or null if the schedule has ended
     */
    @Nullable
    Instant next(Instant after);

    /**
     * Makes a schedule with one time in each local day. If a change of the clocks skips that time, it is the end of the
     * gap. If the time comes twice, it is the first of the two.
     *
     * @param time the time of day
     * @param zone whose clocks show it
     * @return a schedule that never ends
     */
    static WallSchedule daily(LocalTime time, ZoneId zone) {
        return weekly(EnumSet.allOf(DayOfWeek.class), time, zone);
    }

    /**
     * Makes a schedule like {@link #daily}, for some days of the week only.
     *
     * @param days the days
     * @param time the time of day
     * @param zone whose clocks show it
     * @return a schedule that never ends
     * @throws IllegalArgumentException if there is no day
     */
    static WallSchedule weekly(Set<DayOfWeek> days, LocalTime time, ZoneId zone) {
        return new LocalSchedule(days, time, zone);
    }
}
