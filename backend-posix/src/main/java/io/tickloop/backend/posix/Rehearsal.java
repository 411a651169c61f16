package io.tickloop.backend.posix;

import io.tickloop.spi.Backend;
import io.tickloop.spi.Watch;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes every call that must later work with a full heap or little stack, on a backend that nobody else gets to see.
 *
 * <p>The first call loads classes and links call sites. And the JDK generates a class for a method handle at its 128th
 * call from code that is not fully compiled. Both allocate and run deep, but only once in a JVM, so they are got over
 * with here.
 */
final class Rehearsal implements Backend.Sink {
    /** More than {@code java.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD} can be set to. */
    private static final int ROUNDS = 130;

    /** The classes of the factories whose multiplexers have been rehearsed. */
    private static final Set<Class<?>> DONE = ConcurrentHashMap.newKeySet();

    private Rehearsal() {}

    static void runOnceFor(Multiplexer.Factory factory) throws IOException {
        if (DONE.contains(factory.getClass())) {
            return;
        }
        try (PosixBackend backend = PosixBackend.create(factory)) {
            var sink = new Rehearsal();
            for (int round = 0; round < ROUNDS; round++) {
                backend.rehearse(sink);
                Resources.close(-1);
                new NativeMemory().free();
                JdkChannels.rehearse();
            }
        }
        DONE.add(factory.getClass());
    }

    @Override
    public void ready(Watch watch, boolean readable, boolean writable, boolean peerClosed) {}

    @Override
    public void closed(Watch watch) {}
}
