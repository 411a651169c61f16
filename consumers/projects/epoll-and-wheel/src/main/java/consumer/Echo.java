package consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickloop.EventBase;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Uses event-net. */
final class Echo {
    private Echo() {}

    static void checkALineComesBack() throws IOException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        ConnectionOptions options = ConnectionOptions.defaults();
        List<String> lines = new ArrayList<>();
        try (EventBase base = EventBase.create()) {
            Listener listener = Listener.open(base, address, options, () -> client -> client.write(client.input()));
            Connection connection = Connection.connect(base, listener.address(), options, server -> {
                String line = server.input().readLine(UTF_8);
                if (line != null) {
                    lines.add(line);
                    base.exit();
                }
            });
            connection.write("hello\n".getBytes(UTF_8));
            base.exitAfter(Duration.ofSeconds(30));
            base.run();
        }
        Claims.check("the lines echoed", List.of("hello"), lines);
    }
}
