package io.tickloop.net;

import io.tickloop.EventBase;
import io.tickloop.testkit.ManualClock;
import io.tickloop.testkit.VirtualTime;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Accepts with no descriptor left, in a JVM of its own. It is on virtual time, which a spin would stop for good. */
final class OutOfDescriptors {
    private OutOfDescriptors() {}

    public static void main(String[] arguments) throws IOException {
        var errors = new AtomicInteger();
        try (EventBase base = VirtualTime.builder(new ManualClock())
                .backend(arguments[0])
                .errorHandler((event, error) -> errors.incrementAndGet())
                .build()) {
            var address = UnixDomainSocketAddress.of(Path.of(arguments[1], "socket"));
            Listener listener = Listener.open(base, address, ConnectionOptions.defaults(), () -> connection -> {});
            // A first client loads the classes, which takes descriptors too.
            List<SocketChannel> held = new ArrayList<>(List.of(SocketChannel.open(address)));
            int atFirst = served(base, listener);
            held.add(SocketChannel.open(address));
            try {
                while (true) {
                    held.add(SocketChannel.open());
                }
            } catch (IOException expected) {
                // None is left.
            }
            int meanwhile = served(base, listener);
            while (held.size() > 2) {
                held.remove(held.size() - 1).close();
            }
            System.out.printf(
                    "served %d, then %d, then %d; errors %d%n",
                    atFirst, meanwhile, served(base, listener), errors.get());
        }
    }

    private static int served(EventBase base, Listener listener) {
        base.exitAfter(Duration.ofSeconds(10));
        base.run();
        return listener.connections().size();
    }
}
