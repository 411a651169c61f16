package io.tickloop.backend.nio;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.nio.channels.Selector;

/** Offers the backend "nio", which works on every platform and needs no JVM flags. */
public final class NioBackendProvider implements BackendProvider {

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
    public Backend open() {
        return new NioBackend(new JdkSelectors(), ResultBuffer.of(System.getProperty("os.name")));
    }

    /** A class, since a program's first lambda takes milliseconds to link. */
    private static final class JdkSelectors implements GuardedSelector.Opener {
        /** The first wake-up links a native method, which a later one might have no memory for. A select uses it up. */
        @Override
        public Selector open() throws IOException {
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
}
