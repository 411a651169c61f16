package io.tickloop.backend.epoll;

import io.tickloop.Feature;
import io.tickloop.backend.posix.EpollCalls;
import io.tickloop.backend.posix.PosixBackend;
import io.tickloop.backend.posix.spi.DescriptorBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** Offers the backend "epoll", whose waits cost in proportion to the descriptors that are ready. */
public final class EpollBackendProvider implements BackendProvider {
    /** Creates the provider, for {@link java.util.ServiceLoader}. */
    public EpollBackendProvider() {}

    @Override
    public String name() {
        return "epoll";
    }

    @Override
    public int rank() {
        return 300;
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.RAW_DESCRIPTORS, Feature.PEER_CLOSE, Feature.EDGE_TRIGGERING, Feature.MICROSECOND_TIMERS);
    }

    @Override
    public Optional<String> whyUnavailable() {
        return DescriptorBackend.whyUnavailable();
    }

    @Override
    public Backend open() throws IOException {
        return PosixBackend.open(EpollMultiplexer.factory(EpollCalls::canWaitNanos));
    }
}
