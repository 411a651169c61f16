package io.tickloop.backend.epoll;

import io.tickloop.backend.cases.LaunchCases;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class EpollLaunchTest extends LaunchCases {
    EpollLaunchTest() {
        super(new EpollBackendProvider());
    }
}
