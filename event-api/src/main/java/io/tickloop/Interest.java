package io.tickloop;

/** What an {@link IoEvent} waits for. A hang-up or an error counts as each of them but {@link #NONE}. */
public enum Interest {
    /** Data or the end of the stream can be read, or a connection accepted. */
    READ,
    /** Data can be written, or a connect finished. */
    WRITE,
    /** Either of {@link #READ} and {@link #WRITE}. */
    READ_WRITE,
    /** The peer has closed its sending side, even if data is still unread. Needs {@link Feature#PEER_CLOSE}. */
    PEER_CLOSE,

    /** Nothing for now. The event stays pending and keeps its deadline, and is still told if the channel is closed. */
    NONE
}
