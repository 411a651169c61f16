package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.Selector;

/** Offers the backend "nio", which works on every platform and needs no JVM flags. */
public final class NioBackendProvider implements BackendProvider {
    private static volatile boolean rehearsed;

    /** Creates the provider, for {@link java.util.ServiceLoader}. */
    public NioBackendProvider() {}

    @Override
    public String name() {
        return "nio";
    }

    @Override
    public int rank() {
        return 200;
    }

    @Override
    public Backend open() throws IOException {
        GuardedSelector.Opener selectors = NioBackendProvider::openSelector;
        ResultBuffer buffer = ResultBuffer.of(System.getProperty("os.name"));
        if (!rehearsed) {
            new NioBackend(selectors, buffer).rehearse();
            rehearsed = true;
        }
        return new NioBackend(selectors, buffer);
    }

    /** On Java 17 a selector allocates in its first blocking select, so that is made here, and uses up its wake-up. */
    private static Selector openSelector() throws IOException {
        Selector selector = Selector.open();
        try {
            selector.wakeup().select();
            return selector;
        } catch (IOException | Error failure) {
            selector.close();
            throw failure;
        }
    }
}
