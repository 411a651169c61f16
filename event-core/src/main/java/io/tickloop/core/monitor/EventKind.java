package io.tickloop.core.monitor;

/** The kinds of event that statistics tell apart. */
public enum EventKind {
    TIMER,
    IO,
    SIGNAL,
    HOOK
}
