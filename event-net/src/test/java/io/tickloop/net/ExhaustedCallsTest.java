package io.tickloop.net;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.it.support.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ExhaustedCallsTest extends NetTest {
    @Tag("long")
    @Test
    void aCallThatThrowsHasChangedNothingOrHasFailedTheConnection() throws Exception {
        assumePlain("a call from another thread does not reach TLS");
        List<String> flags =
                List.of("-Xmx24m", "-XX:MaxDirectMemorySize=64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

        List<String> output = closeLater(new ChildJvm(ChildJvm.command(flags, ExhaustedCalls.class, backend)))
                .finish(0);

        assertEquals(
                List.of("out of stack: true", "out of heap: true", "freed"),
                output.subList(Math.max(0, output.size() - 3), output.size()));
    }
}
