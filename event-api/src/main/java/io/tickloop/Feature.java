package io.tickloop;

/** What a backend may offer beyond level-triggered channels. See {@link EventBase.Builder#require}. */
public enum Feature {
    /** Watching a descriptor that has no channel: {@link EventBase#newIo(int, Interest, Callback)}. */
    RAW_DESCRIPTORS,
    /** Learning without a read that the peer has closed: {@link Interest#PEER_CLOSE}. */
    PEER_CLOSE,
    /** Reporting only changes of readiness: {@link IoEvent#edgeTriggered}. */
    EDGE_TRIGGERING,
    /** Waits that are precise to microseconds, also while channels are watched. */
    MICROSECOND_TIMERS
}
