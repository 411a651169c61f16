package io.tickloop;

import java.time.Duration;

/**
 * A duration that many events of one base share, such as an idle timeout. With {@code timer-common} they are added,
 * cancelled and expired in constant time. They behave exactly as with the plain duration.
 *
 * @see EventBase#commonTimeout
 */
public interface CommonTimeout {
    /** {@return the shared duration} */
    Duration duration();
}
