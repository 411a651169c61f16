package io.tickloop.testkit;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;

/** The suite asks for the contract and no more, so a plain backend passes. */
class BackendConformanceTest extends BackendConformance {
    @Override
    protected BackendProvider provider() {
        return new BackendProvider() {
            @Override
            public String name() {
                return "plain";
            }

            @Override
            public int rank() {
                return 0;
            }

            @Override
            public Backend open() throws IOException {
                return new PlainSelectorBackend();
            }
        };
    }
}
