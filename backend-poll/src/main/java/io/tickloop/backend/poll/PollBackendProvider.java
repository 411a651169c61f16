package io.tickloop.backend.poll;

import io.tickloop.Feature;
import io.tickloop.backend.posix.PosixBackend;
import io.tickloop.backend.posix.spi.DescriptorBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** Offers the backend "poll", whose waits cost in proportion to the descriptors that it watches. */
public final class PollBackendProvider implements BackendProvider {
    /** Creates the provider, for {@link java.util.ServiceLoader}. */
    public PollBackendProvider() {}

    @Override
    public String name() {
        return "poll";
    }

    @Override
    public int rank() {
        return 100;
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.RAW_DESCRIPTORS, Feature.PEER_CLOSE, Feature.MICROSECOND_TIMERS);
    }

    @Override
    public Optional<String> whyUnavailable() {
        return DescriptorBackend.whyUnavailable();
    }

    @Override
    public Backend open() throws IOException {
        return PosixBackend.open(PollMultiplexer::new);
    }
}
