package io.tickloop.core.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Event;
import io.tickloop.EventBase;
import io.tickloop.core.event.Activation;
import io.tickloop.core.event.CoreEvent;
import io.tickloop.core.event.Details;
import io.tickloop.core.event.Engine;
import io.tickloop.core.event.StateWord;
import io.tickloop.core.event.WatcherEvent;
import io.tickloop.core.inbox.Lane;
import io.tickloop.core.monitor.PendingCounts;
import io.tickloop.core.support.Source;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Checks that the loop's structures agree with the events' state words. No other thread may be changing the base. */
public final class Invariants {
    private final EventBase base;
    private final Dispatch dispatch;

    private final Set<CoreEvent> inInbox = identitySet();
    private final Set<CoreEvent> awaitedActivations = identitySet();
    private final Set<CoreEvent> inSources = identitySet();

    /** The events that are not in a timer queue. Those that are may be millions, and are checked one by one. */
    private final Set<CoreEvent> unfiled = identitySet();

    private long counted;

    private Invariants(EventBase base) {
        this.base = base;
        this.dispatch = Internals.dispatchOf(base);
    }

    /** Checks all events that the loop can reach, and these too, which it might have lost. */
    public static void check(EventBase base, Collection<? extends Event> known) {
        Engine engine = Internals.engineOf(base);
        var check = new FutureTask<>(() -> new Invariants(base).checkAll(known), null);
        engine.command(check);
        while (!check.isDone() && !base.isClosed()) {
            engine.lifecycle.ifUnowned(() -> {
                check.run();
                return true;
            });
            LockSupport.parkNanos(check.isDone() ? 0 : 100_000);
        }
        if (check.state() == Future.State.FAILED) {
            throw new AssertionError("An invariant of " + base + " is broken", check.exceptionNow());
        }
    }

    private void checkAll(Collection<? extends Event> known) {
        findInInbox();
        findInSources();
        findInRunQueues();
        known.forEach(event -> note((CoreEvent) event));
        for (Level level : dispatch.levels.inUse()) {
            level.timers.forEach(event -> checkEvent((CoreEvent) event));
        }
        unfiled.forEach(this::checkEvent);
        assertEquals(
                Internals.<PendingCounts>field(dispatch, "counts").total(),
                counted,
                "the loop counts events that it no longer has");
    }

    private void findInInbox() {
        findIn(Internals.inboxOf(base).watchers);
        CoreEvent toRevisit = Internals.field(dispatch.index, "firstToRevisit");
        for (; toRevisit != null; toRevisit = toRevisit.details().nextToRevisit) {
            noteSubmission(toRevisit);
        }
        for (Level level : dispatch.levels.inUse()) {
            findIn(level.timerIntake.lane());
            findIn(level.taskIntake.lane());
            Internals.<WorkQueue>field(level.taskIntake, "deferred").forEach(this::noteSubmission);
        }
    }

    private void findIn(Lane lane) {
        Internals.queueOf(lane).forEach(this::noteSubmission);
        Object setAside = Internals.field(lane, "setAside");
        if (setAside != null) {
            Internals.<Collection<Object>>field(setAside, "entries").forEach(this::noteSubmission);
        }
        Internals.<Collection<Object>>field(lane, "overflow").forEach(this::noteSubmission);
    }

    private void noteSubmission(Object entry) {
        if (entry instanceof CoreEvent event) {
            inInbox.add(event);
            note(event);
        } else if (entry instanceof Activation activation) {
            awaitedActivations.add(activation.event);
            note(activation.event);
        }
    }

    private void findInSources() {
        for (Source source : Internals.<Source[]>field(Internals.field(base, "sources"), "all")) {
            if (!(source instanceof Levels)) {
                source.forEach(event -> inSources.add((CoreEvent) event));
            }
        }
        inSources.forEach(this::note);
    }

    private void findInRunQueues() {
        int waiting = 0;
        for (Level level : dispatch.levels.inUse()) {
            int inLevel = level.runQueues.queue(RunQueues.TASKS).size();
            for (int queue = 0; queue < RunQueues.TASKS; queue++) {
                int index = queue;
                level.runQueues.queue(queue).forEach(entry -> checkPlace((CoreEvent) entry, level, index));
                inLevel += level.runQueues.queue(queue).size();
            }
            assertEquals(inLevel, level.runQueues.size(), "a level's size is that of its queues");
            waiting += inLevel;
        }
        assertEquals(waiting, dispatch.levels.waiting(), "the count of what waits is that of the levels");
    }

    private void checkPlace(CoreEvent event, Level level, int queue) {
        note(event);
        boolean knowsIt = queue == RunQueues.ACTIVATIONS ? hasActivationIndex(event) : event.runQueue() == queue;
        require(knowsIt && event.level() == level.runQueues.priority, event, "knows the queue that it waits in");
    }

    private void note(CoreEvent event) {
        if (!event.isQueued()) {
            unfiled.add(event);
        }
    }

    private void checkEvent(CoreEvent event) {
        long word = event.word();
        boolean submitted = inInbox.contains(event);
        boolean activating = awaitedActivations.contains(event);
        counted += event.countedAs == PendingCounts.NOT_PENDING ? 0 : 1;

        require(submitted || !StateWord.has(word, StateWord.SUBMITTED), event, "is in the inbox if it says so");
        require(StateWord.deadline(word) != StateWord.REARMING, event, "has been armed again after its run");
        if (StateWord.has(word, StateWord.DUE | StateWord.READY)) {
            require(event.isInRunQueue(), event, "waits to run, since it is due or ready");
        }
        if (StateWord.has(word, StateWord.MANUAL)) {
            require(hasActivationIndex(event) || activating, event, "has a place for its activation, or will get one");
        }
        if (submitted || activating) {
            return;
        }
        require(event.isPending() == (event.countedAs != PendingCounts.NOT_PENDING), event, "counts if it is pending");
        boolean needsFiling = StateWord.deadline(word) < StateWord.NEVER || !(event instanceof WatcherEvent);
        if (StateWord.awaitsDeadline(word) && needsFiling) {
            require(event.isQueued() || event.isInRunQueue(), event, "is filed, waiting to run, or in the inbox");
        }
        if (event instanceof WatcherEvent<?> watcher && watcher.isWatching() && !event.hasReasonToRun()) {
            require(inSources.contains(event), event, "is attached to its source");
        }
    }

    private static boolean hasActivationIndex(CoreEvent event) {
        return event.details().activationIndex != Details.NO_INDEX;
    }

    private static void require(boolean holds, CoreEvent event, String invariant) {
        if (!holds) {
            throw new AssertionError("Each event " + invariant + ", but not " + event);
        }
    }

    private static Set<CoreEvent> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
