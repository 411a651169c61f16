package io.tickloop.core.engine;

import io.tickloop.spi.TimerNode;
import io.tickloop.spi.TimerQueue;

/** The parts of an {@link Engine} that only the loop's thread may touch. */
public record LoopSide(
        ActiveQueues active,
        PendingCounts counts,
        Timers timers,
        EventIndex index,
        Lobby lobby,
        Intake intake,
        Dispatcher dispatcher) {

    static LoopSide of(Engine engine, Settings settings, TimerQueue<TimerNode> queue) {
        var active = new ActiveQueues(settings.priorities, settings.batchLimit);
        var counts = new PendingCounts();
        var timers = new Timers(queue, engine.clock, engine.sequence, active, settings.batchLimit);
        var index = new EventIndex(timers, active, counts);
        var lobby = new Lobby(active, settings.batchLimit);
        var intake = new Intake(engine.inbox, lobby, index, timers, settings.batchLimit);
        var dispatcher = new Dispatcher(engine, active, index, timers, settings);
        return new LoopSide(active, counts, timers, index, lobby, intake, dispatcher);
    }
}
