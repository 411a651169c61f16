package io.tickloop;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.EnumSet;
import java.util.Set;

/** A time of day on some days of the week. It is immutable. */
record LocalSchedule(Set<DayOfWeek> days, LocalTime time, ZoneId zone) implements WallSchedule {
    LocalSchedule {
        requireNonNull(time, "time");
        requireNonNull(zone, "zone");
        if (days.isEmpty()) {
            throw new IllegalArgumentException("A weekly schedule needs at least one day");
        }
        days = EnumSet.copyOf(days);
    }

    @Override
    public Instant next(Instant after) {
        LocalDate date = LocalDate.ofInstant(after, zone);
        while (!days.contains(date.getDayOfWeek()) || !instantOn(date).isAfter(after)) {
            date = date.plusDays(1);
        }
        return instantOn(date);
    }

    private Instant instantOn(LocalDate date) {
        LocalDateTime local = date.atTime(time);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        // In an overlap, atZone takes the first of the two. In a gap it would add the gap's whole length.
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    @Override
    public String toString() {
        return "at " + time + " in " + zone + (days.size() == DayOfWeek.values().length ? " each day" : " on " + days);
    }
}
