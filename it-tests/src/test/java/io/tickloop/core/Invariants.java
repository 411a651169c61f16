package io.tickloop.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Pauses;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that the loop's structures agree with the events' state words. No other thread may be changing the base. It is
 * in the engine's package, to see its insides.
 */
public final class Invariants {
    /** A callback that is running may be between a change and the loop's following it. */
    private static final int TRIES_BESIDE_A_RUNNING_LOOP = 1000;

    private final Engine engine;
    private final Sources sources;
    private final Set<Object> inSources = identitySet();

    /** What the levels have outside their timer queues. What is in those may be millions, and is checked one by one. */
    private final Set<Object> unfiled = identitySet();

    private long counted;

    private Invariants(LoopBase base) {
        engine = base.engine;
        sources = base.sources;
    }

    /** Checks all events that the loop can reach, and these too, which it might have lost. */
    public static void check(EventBase base, Collection<? extends Event> known) {
        for (int tries = 1; ; tries++) {
            var invariants = new Invariants((LoopBase) base);
            boolean mayPass = invariants.engine.lifecycle.isOwned() && tries < TRIES_BESIDE_A_RUNNING_LOOP;
            try {
                invariants.checkUnderLock(known);
                return;
            } catch (AssertionError broken) {
                if (!mayPass) {
                    throw new AssertionError("An invariant of " + base + " is broken", broken);
                }
                Pauses.briefly();
            }
        }
    }

    private void checkUnderLock(Collection<? extends Event> known) {
        engine.lock.lock();
        try {
            if (!engine.lifecycle.isClosed()) {
                checkAll(known);
            }
        } finally {
            engine.lock.unlock();
        }
    }

    private void checkAll(Collection<? extends Event> known) {
        Levels levels = engine.levels;
        levels.takeInAllChanges(true);
        sources.forEach(inSources::add);
        levels.forEach(work -> {
            if (work instanceof Timed timer && !timer.isQueued()) {
                unfiled.add(work);
            }
        });
        Set<Object> others = identitySet();
        Stream.of(unfiled, inSources, known).flatMap(Collection::stream).forEach(others::add);
        others.removeIf(work -> ((Timed) work).isQueued());
        others.forEach(this::checkOne);
        for (Level level : levels.inUse()) {
            level.timers.forEach(work -> {
                if (((Timed) work).isQueued()) {
                    checkOne(work);
                }
            });
        }
        assertEquals(engine.counts.total(), counted, "the loop counts events that it no longer has");
    }

    private void checkOne(Object work) {
        if (work instanceof CoreEvent event) {
            checkEvent(event);
        } else if (((Timed) work).isQueued()) {
            counted++;
            require(!((ScheduledTask<?>) work).isDone(), work, "has left the timer queue when it is done");
        }
    }

    private void checkEvent(CoreEvent event) {
        long word = event.word();
        Options options = event.options;
        counted += event.countedAs == PendingCounts.NOT_PENDING ? 0 : 1;
        require(!Word.has(word, Word.SUBMITTED | Word.UNSEEN), event, "is in a lane if it says so");
        require(!Word.has(word, Word.CHANGING_PERIOD), event, "has finished its add");
        if (Word.has(word, Word.READY)) {
            require(hasPlace(event, options.keptIn.triggered(options.kind), options.readyPlace), event, "waits to run");
        }
        if (options.activation != null) {
            return;
        }
        if (Word.has(word, Word.MANUAL)) {
            require(hasPlace(event, options.keptIn.own, options.manualPlace), event, "has a place for its activation");
        }
        require(event.isPending() == (event.countedAs != PendingCounts.NOT_PENDING), event, "counts if it is pending");
        if (Word.isAdded(word) && (Word.deadline(word) < Word.NEVER || !(event instanceof WatcherEvent))) {
            require(event.isQueued() || unfiled.contains(event), event, "is filed, or about to be");
        }
        boolean isDue = event instanceof WallEvent && Word.deadline(word) < Word.NEVER;
        if (event instanceof WatcherEvent<?> watcher && watcher.isWatching() && !isDue) {
            require(inSources.contains(event), event, "is attached to its source");
        }
    }

    private static boolean hasPlace(CoreEvent event, Fifo source, long place) {
        return place >= source.head() && place < source.tail() && event.equals(source.get(place));
    }

    private static void require(boolean holds, Object event, String invariant) {
        if (!holds) {
            throw new AssertionError("Each event " + invariant + ", but not " + event);
        }
    }

    private static Set<Object> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
