package io.tickloop;

/** Why a run of the loop returned. */
public enum RunResult {
    /** Nothing is pending, except perhaps daemon events. */
    NOTHING_PENDING,
    /** {@link EventBase#runOnce} or {@link EventBase#runNonBlocking} has done its share, and more is pending. */
    MORE_PENDING,
    /** {@link EventBase#exit} was called. */
    EXITED,
    /** {@link EventBase#breakLoop} was called. */
    BROKEN,
    /** The thread was interrupted. Its flag is still set. */
    INTERRUPTED,
    /** {@link EventBase#close} was called. */
    CLOSED,
    /** The backend failed. The {@link ErrorHandler} was told why, and the base is closed. */
    FAILED
}
