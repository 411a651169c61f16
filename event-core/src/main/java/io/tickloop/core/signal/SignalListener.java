package io.tickloop.core.signal;

/** What a {@link ProcessSignal} tells when it arrives. */
public interface SignalListener {
    /** Called on a thread of the JVM's, with no lock held. */
    void signalled();
}
