package io.tickloop.backend.nio;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.spi.BackendProvider;
import io.tickloop.testkit.BackendConformance;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NioBackendTest extends BackendConformance {
    @Override
    protected BackendProvider provider() {
        return new NioBackendProvider();
    }

    @Test
    void isFoundAsAService() {
        BackendProvider found =
                ServiceLoader.load(BackendProvider.class).findFirst().orElseThrow();
        assertEquals(List.of("nio", 200, Set.of()), List.of(found.name(), found.rank(), found.features()));
    }
}
