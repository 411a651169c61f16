package consumer;

import io.tickloop.spi.BackendProvider;
import io.tickloop.testkit.BackendConformance;

class SimpleBackendTest extends BackendConformance {
    @Override
    protected BackendProvider provider() {
        return new SimpleBackendProvider();
    }
}
