package io.tickloop.bench.net;

import io.tickloop.bench.measure.Sample;
import io.tickloop.bench.measure.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A client connects and is sent a file, which has just been written and so is in the page cache. An operation is 1,000
 * bytes.
 */
public record Download(int kilobytes) implements ConnectionJob {
    /**
     * A gigabyte takes only 600 turns of a loop, and the optimising JIT waits for 5,000 calls of a method or more. So
     * the JIT looks quiet long before it is done. The time of a round stops falling after about 17.
     */
    private static final int WARM_UP_ROUNDS = 20;

    @Override
    public Workload open(Supplier<Server> servers) throws IOException {
        int blocks = (int) (kilobytes * 1_000L / Payload.BLOCK_BYTES);
        Path file = Files.createTempFile("tickloop-download", ".bin");
        file.toFile().deleteOnExit();
        try (OutputStream output = Files.newOutputStream(file)) {
            for (int block = 0; block < blocks; block++) {
                output.write(Payload.block(block));
            }
        }
        Server server = servers.get();
        return new Run(server, server.serveFile(file), blocks, kilobytes);
    }

    private record Run(Server server, InetSocketAddress address, int blocks, int kilobytes) implements Workload {
        @Override
        public void warmUp() throws IOException {
            for (int i = 0; i < WARM_UP_ROUNDS; i++) {
                round();
            }
        }

        @Override
        public Sample round() throws IOException {
            ProxyServer.Meter meter = server.startMeter();
            try (Client client = new Client(Client.connect(address))) {
                for (int block = 0; block < blocks; block++) {
                    client.expect(Payload.block(block));
                }
                client.expectEnd();
            }
            return meter.stop(kilobytes);
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }
}
