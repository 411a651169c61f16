package io.tickloop.backend.epoll;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.Feature;
import io.tickloop.backend.cases.NativeBackendCases;
import io.tickloop.spi.BackendProvider;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class EpollBackendTest extends NativeBackendCases {
    @Override
    protected BackendProvider provider() {
        return new EpollBackendProvider();
    }

    @Test
    void declaresItsRankAndFeatures() {
        assertEquals(300, provider().rank());
        assertEquals(EnumSet.allOf(Feature.class), provider().features());
    }
}
