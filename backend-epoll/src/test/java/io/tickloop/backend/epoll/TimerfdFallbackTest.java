package io.tickloop.backend.epoll;

import io.tickloop.Feature;
import io.tickloop.backend.cases.NativeBackendCases;
import io.tickloop.backend.posix.PosixBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class TimerfdFallbackTest extends NativeBackendCases {
    @Override
    protected BackendProvider provider() {
        return new WithoutPwait2();
    }

    static final class WithoutPwait2 implements BackendProvider {
        @Override
        public String name() {
            return "epoll";
        }

        @Override
        public int rank() {
            return 0;
        }

        @Override
        public Set<Feature> features() {
            return new EpollBackendProvider().features();
        }

        @Override
        public Backend open() throws IOException {
            return PosixBackend.open(EpollMultiplexer.factory(calls -> false));
        }
    }
}
