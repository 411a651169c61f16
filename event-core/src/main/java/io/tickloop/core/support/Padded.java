package io.tickloop.core.support;

/**
 * Keeps an object's fields a cache line away from the object before it in the heap, wherever the collector moves it.
 * What producers read for each add extends this, and so does what the loop writes for each callback. If two such
 * objects share a line, both threads lose about 25 ns a timer.
 */
@SuppressWarnings("UnusedVariable")
public abstract class Padded {
    /** Fills the gap after the header, where a subclass's field would go otherwise. */
    private int gap;

    private long pad1, pad2, pad3, pad4, pad5, pad6;

    protected Padded() {}
}
