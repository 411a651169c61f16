package io.tickloop.testkit;

import static org.junit.jupiter.api.Assertions.fail;

import io.tickloop.Feature;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.nio.channels.SelectableChannel;
import org.junit.jupiter.api.Nested;

/**
 * Tests that a {@link Backend} keeps its contract. Extend it in a test, with your own JUnit 5.10 or later:
 *
 * <pre>{@code
 * class MyBackendTest extends BackendConformance {
 *     protected BackendProvider provider() {
 *         return new MyBackendProvider();
 *     }
 * }
 * }</pre>
 *
 * <p>The tests drive the backend without a loop, on pipes and local sockets, and take a few seconds. They need about
 * 2,200 descriptors. One that fails or hangs names the rule that it checks. Those of a {@link Feature} are skipped
 * unless the provider declares it, those on channels if it is {@linkplain BackendProvider#isTimersOnly for timers
 * alone}, and that on virtual threads before Java 21. A provider that says it is unavailable fails, so enable the
 * subclass only where it should work.
 */
public abstract class BackendConformance {
    /** Creates the suite. */
    protected BackendConformance() {}

    /** {@return the provider under test} */
    protected abstract BackendProvider provider();

    /**
     * Finds a channel's descriptor, for the tests of {@link Feature#RAW_DESCRIPTORS}. The default needs the JVM flag
     * {@code --add-exports java.base/sun.nio.ch=ALL-UNNAMED}, or {@code =io.tickloop.testkit} on the module path.
     *
     * @param channel an open channel of the JDK's
     * @return its descriptor
     */
    protected int descriptorOf(SelectableChannel channel) {
        try {
            return (int)
                    Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(channel);
        } catch (ReflectiveOperationException refused) {
            return fail("Export java.base/sun.nio.ch to the testkit, or override descriptorOf", refused);
        }
    }

    @Nested
    final class Provider extends BackendProviderCases {
        Provider() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class Readiness extends BackendReadinessCases {
        Readiness() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class Sockets extends BackendSocketCases {
        Sockets() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class Waiting extends BackendWaitingCases {
        Waiting() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class VirtualThreads extends BackendVirtualThreadCases {
        VirtualThreads() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class Closing extends BackendClosingCases {
        Closing() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class GivingBack extends BackendGivingBackCases {
        GivingBack() {
            super(BackendConformance.this);
        }
    }

    @Nested
    final class Features extends BackendFeatureCases {
        Features() {
            super(BackendConformance.this);
        }
    }
}
