package io.tickloop.net.socket;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class ListeningSocketTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFirstClientShowsWhetherKeepAliveTimesAreInherited(boolean inherited) throws IOException {
        ListeningSocket socket =
                ListeningSocket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), Map.of(), 5);
        try (ServerSocketChannel door = socket.channel();
                SocketChannel client = SocketChannel.open(socket.address())) {
            door.configureBlocking(true);
            try (SocketChannel accepted = door.accept()) {
                assertEquals(client.getLocalAddress(), accepted.getRemoteAddress());
                if (!inherited) {
                    accepted.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 7200); // As gVisor leaves it.
                }

                assertEquals(inherited, socket.passesOnKeepAliveTimes(accepted));
                Sockets.configure(accepted, Map.of(), socket.passesOnKeepAliveTimes(accepted));

                assertEquals(60, accepted.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
            }
        }
    }
}
