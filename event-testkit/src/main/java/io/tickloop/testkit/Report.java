package io.tickloop.testkit;

/** What a backend can say about a watch. All but {@link #CLOSED} can be wanted. */
enum Report {
    READ,
    WRITE,
    PEER_CLOSE,
    CLOSED
}
