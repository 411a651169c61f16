package io.tickloop.it;

import static io.tickloop.it.support.Refusals.assertRefused;
import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.WallSchedule;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.support.CronExpression;

/** The times that schedules give, without a loop. */
class WallScheduleTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private static List<String> timesAfter(String start, WallSchedule schedule, int count) {
        return Stream.iterate(schedule.next(Instant.parse(start)), schedule::next)
                .limit(count)
                .map(time -> time.atZone(BERLIN).toOffsetDateTime().toString())
                .toList();
    }

    @Test
    void aWeeklyScheduleKeepsToTheDaysThatItWasGiven() {
        Set<DayOfWeek> days = EnumSet.of(MONDAY, FRIDAY);
        WallSchedule schedule = WallSchedule.weekly(days, LocalTime.of(0, 15), BERLIN);
        days.clear();
        assertEquals(
                List.of("2030-01-04T00:15+01:00", "2030-01-07T00:15+01:00", "2030-01-11T00:15+01:00"),
                timesAfter("2030-01-01T00:00:00Z", schedule, 3));
        assertRefused(
                IllegalArgumentException.class,
                () -> WallSchedule.weekly(Set.of(), LocalTime.NOON, BERLIN),
                "at least one day");
    }

    @Test
    void springsCronExpressionPlugsIn() {
        var cron = CronExpression.parse("0 0 9 * * MON-FRI");
        WallSchedule schedule = after -> cron.next(after.atZone(BERLIN)).toInstant();
        assertEquals(
                List.of("2030-01-04T09:00+01:00", "2030-01-07T09:00+01:00"),
                timesAfter("2030-01-03T12:00:00Z", schedule, 2));
    }

    @Test
    void aroundEachChangeOfTheClocksInEachZoneADayRunsWhenTheyFirstReachItsTime() {
        var random = new Random(1);
        int changes = 0;
        for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(name);
            ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.EPOCH);
            for (; change != null && change.getDateTimeAfter().getYear() < 2040; changes++) {
                // Mostly a time that is skipped or comes twice, and sometimes one just outside.
                long seconds = (long) (change.getDuration().toSeconds() * random.nextDouble(-0.2, 1.2));
                LocalDateTime local = change.getDateTimeBefore().plusSeconds(random.nextInt(8) == 0 ? 0 : seconds);
                checkDaysAround(local, zone, random);
                change = zone.getRules().nextTransition(change.getInstant());
            }
        }
        assertTrue(changes > 20_000, "only " + changes + " changes were found");
    }

    private static void checkDaysAround(LocalDateTime local, ZoneId zone, Random random) {
        WallSchedule schedule = WallSchedule.daily(local.toLocalTime(), zone);
        LocalDate date = local.toLocalDate();
        var expected = new TreeSet<Instant>();
        date.minusDays(2)
                .datesUntil(date.plusDays(3))
                .forEach(day -> expected.add(firstReached(day.atTime(local.toLocalTime()), zone)));
        for (Instant run : expected.headSet(expected.last())) {
            Instant next = expected.higher(run);
            Instant between =
                    run.plusSeconds(random.nextLong(Duration.between(run, next).toSeconds()));
            for (Instant after : List.of(run, between, next.minusNanos(1))) {
                assertEquals(next, schedule.next(after), () -> schedule + " after " + after);
            }
        }
    }

    /** The model: follows the clocks from one change to the next, until they show that time or a later one. */
    private static Instant firstReached(LocalDateTime local, ZoneId zone) {
        Instant from = local.minusDays(3).atZone(zone).toInstant();
        while (LocalDateTime.ofInstant(from, zone).isBefore(local)) {
            Instant reached = local.toInstant(zone.getRules().getOffset(from));
            ZoneOffsetTransition change = zone.getRules().nextTransition(from);
            from = change == null || reached.isBefore(change.getInstant()) ? reached : change.getInstant();
        }
        return from;
    }
}
