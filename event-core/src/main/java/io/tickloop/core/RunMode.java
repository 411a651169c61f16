package io.tickloop.core;

/** How long a run goes on. */
enum RunMode {
    UNTIL_NOTHING_PENDING,
    UNTIL_STOPPED,

    /** Like {@link #UNTIL_STOPPED}, on a thread of its own that nobody else has reason to interrupt. */
    STARTED,
    /** Like {@link #UNTIL_STOPPED}, on the thread of a {@link Host}, whose interrupts are not meant for it. */
    HOSTED,

    ONCE,

    /** Always makes its turn, or whoever embeds the loop could never get a due daemon to run. */
    NON_BLOCKING;

    boolean isSingleStep() {
        return this == ONCE || this == NON_BLOCKING;
    }

    boolean endsWhenNothingIsPending() {
        return this == UNTIL_NOTHING_PENDING || this == ONCE;
    }
}
