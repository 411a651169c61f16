package consumer;

import io.tickloop.spi.BackendProvider;
import io.tickloop.testkit.BackendConformance;

class PselectBackendTest extends BackendConformance {
    @Override
    protected BackendProvider provider() {
        return new PselectProvider();
    }
}
