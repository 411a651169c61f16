package consumer;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;

/** Offers the backend. {@code META-INF/services/io.tickloop.spi.BackendProvider} names this class. */
public final class SimpleBackendProvider implements BackendProvider {
    @Override
    public String name() {
        return "simple";
    }

    @Override
    public int rank() {
        return 250; // Above nio, below epoll.
    }

    @Override
    public Backend open() throws IOException {
        return new SimpleBackend();
    }
}
