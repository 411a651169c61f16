package io.tickloop.backend.nio;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.Watch;
import io.tickloop.testkit.BackendConformance;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NioBackendTest extends BackendConformance {
    @Override
    protected BackendProvider provider() {
        return new NioBackendProvider();
    }

    @Test
    void refusesForeignAndBlockingChannels() throws IOException {
        try (Backend backend = provider().open();
                DatagramChannel blocking = DatagramChannel.open()) {
            SelectableChannel foreign = new AbstractSelectableChannel(blocking.provider()) {
                @Override
                protected void implConfigureBlocking(boolean block) {}

                @Override
                protected void implCloseSelectableChannel() {}

                @Override
                public int validOps() {
                    return SelectionKey.OP_READ;
                }
            };
            assertTrue(
                    refusal(backend, foreign.configureBlocking(false)).endsWith("use a channel that the JDK opened"));
            assertTrue(refusal(backend, blocking).endsWith("call configureBlocking(false)"));
        }
    }

    private static String refusal(Backend backend, SelectableChannel channel) {
        Map<String, Object> answers = Map.of("channel", channel, "wantsRead", true, "wantsWrite", false);
        var watch = (Watch) Proxy.newProxyInstance(
                Watch.class.getClassLoader(),
                new Class<?>[] {Watch.class},
                (proxy, method, arguments) -> answers.get(method.getName()));
        return assertThrows(IOException.class, () -> backend.watch(watch)).getMessage();
    }

    @Test
    void isFoundAsAService() {
        BackendProvider found =
                ServiceLoader.load(BackendProvider.class).findFirst().orElseThrow();
        assertEquals(List.of("nio", 200, Set.of()), List.of(found.name(), found.rank(), found.features()));
    }
}
