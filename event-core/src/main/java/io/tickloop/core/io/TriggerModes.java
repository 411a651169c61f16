package io.tickloop.core.io;

import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Knows, on any thread, which events share a target, so that an add which would mix edge and level triggering throws at
 * the call. Two adds that race can slip past it; {@link IoTable} then cancels the later one and reports it.
 */
final class TriggerModes {
    private final boolean backendHasEdges;
    private final ConcurrentHashMap<IoTarget, List<ChannelEvent>> members = new ConcurrentHashMap<>();

    /** The loop's list of events that have stopped watching. Most add themselves again before it is worked off. */
    private final ArrayDeque<ChannelEvent> leaving = new ArrayDeque<>();

    TriggerModes(boolean backendHasEdges) {
        this.backendHasEdges = backendHasEdges;
    }

    static IllegalStateException mixed(ChannelEvent event) {
        return new IllegalStateException("Cannot mix edge-triggered and level-triggered events on " + event.target
                + ": call edgeTriggered() on all of its events, or on none");
    }

    void join(ChannelEvent event) {
        if (!backendHasEdges) {
            return;
        }
        List<ChannelEvent> others = members.getOrDefault(event.target, List.of());
        for (int i = 0; i < others.size(); i++) {
            ChannelEvent other = others.get(i);
            if (other.isEdgeTriggered() != event.isEdgeTriggered() && other.isWatching()) {
                throw mixed(event);
            }
        }
        if (!others.contains(event)) {
            members.merge(event.target, List.of(event), TriggerModes::union);
        }
    }

    private static List<ChannelEvent> union(List<ChannelEvent> first, List<ChannelEvent> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    void leaveSoon(ChannelEvent event) {
        if (backendHasEdges && !event.equals(leaving.peekLast())) {
            leaving.add(event);
        }
    }

    void leaveNow() {
        while (!leaving.isEmpty()) {
            ChannelEvent event = leaving.remove();
            if (!event.isWatching()) {
                members.computeIfPresent(event.target, (target, all) -> {
                    List<ChannelEvent> rest =
                            all.stream().filter(other -> !other.equals(event)).toList();
                    return rest.isEmpty() ? null : rest;
                });
            }
        }
    }

    void clear() {
        members.clear();
        leaving.clear();
    }
}
