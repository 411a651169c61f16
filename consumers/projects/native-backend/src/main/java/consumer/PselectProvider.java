package consumer;

import io.tickloop.Feature;
import io.tickloop.backend.posix.spi.DescriptorBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** Offers the backend. {@code META-INF/services/io.tickloop.spi.BackendProvider} names this class. */
public final class PselectProvider implements BackendProvider {
    @Override
    public String name() {
        return "pselect";
    }

    @Override
    public int rank() {
        return 250; // Above nio, below epoll.
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.MICROSECOND_TIMERS);
    }

    @Override
    public Optional<String> whyUnavailable() {
        return DescriptorBackend.whyUnavailable();
    }

    @Override
    public Backend open() throws IOException {
        return new PselectBackend();
    }
}
