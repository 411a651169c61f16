package io.tickloop.core;

/** The kinds of event that statistics tell apart. */
enum Kind {
    TIMER,
    IO,
    SIGNAL,
    HOOK
}
