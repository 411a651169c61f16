package io.tickloop.backend.poll;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Feature;
import io.tickloop.backend.cases.NativeBackendCases;
import io.tickloop.spi.BackendProvider;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class PollBackendTest extends NativeBackendCases {
    @Override
    protected BackendProvider provider() {
        return new PollBackendProvider();
    }

    @Test
    void declaresItsRankAndFeatures() {
        assertEquals(100, provider().rank());
        assertEquals(
                Set.of(Feature.RAW_DESCRIPTORS, Feature.PEER_CLOSE, Feature.MICROSECOND_TIMERS),
                provider().features());
    }
}
