package io.tickloop.backend.poll;

import io.tickloop.backend.cases.LaunchCases;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class PollLaunchTest extends LaunchCases {
    PollLaunchTest() {
        super(new PollBackendProvider());
    }
}
