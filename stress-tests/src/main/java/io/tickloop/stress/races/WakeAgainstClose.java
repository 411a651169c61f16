package io.tickloop.stress.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/**
 * One thread keeps waking a real backend, while another closes it and at once opens descriptors that take over its
 * numbers. The backend is opened within the sample, so that those numbers are the lowest free ones.
 */
@JCStressTest
@Outcome(id = "\\w+, untouched", expect = ACCEPTABLE, desc = "No wake reached a reused descriptor")
@Outcome(expect = FORBIDDEN, desc = "A wake wrote to somebody else's descriptor")
@State
public class WakeAgainstClose {
    private static final BackendProvider[] PROVIDERS = ServiceLoader.load(BackendProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .toArray(BackendProvider[]::new);

    private final BackendProvider provider = Rig.anyOf(PROVIDERS);
    private final StartLine start = new StartLine();
    private final Cue opened = new Cue();
    private final Cue reused = new Cue();
    private final Cue lastWakeOver = new Cue();
    private @Nullable Backend backend;

    WakeAgainstClose() {}

    @Actor
    void closer(LL_Result result) {
        result.r1 = provider.name();
        try {
            backend = provider.open();
            opened.give();
            start.cross();
            backend.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var bystanders = new Bystanders();
        reused.give();
        lastWakeOver.await();
        result.r2 = bystanders.closeAndSumWrites() == 0 ? "untouched" : "written to";
    }

    @Actor
    void waker() {
        opened.await();
        Backend target = Objects.requireNonNull(backend);
        start.cross();
        while (!reused.isGiven()) {
            target.wake();
        }
        target.wake();
        lastWakeOver.give();
    }
}
