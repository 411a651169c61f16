package io.tickloop.bench.net;

import io.tickloop.EventBase;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Metric;
import io.tickloop.bench.measure.Setup;
import io.tickloop.net.Connection;
import io.tickloop.net.ConnectionHandler;
import io.tickloop.net.ConnectionOptions;
import io.tickloop.net.Input;
import io.tickloop.net.Listener;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The services on {@code event-net}, written as the manual shows. */
public final class TickloopServer implements Server {
    private static final ConnectionOptions PLAIN = ConnectionOptions.defaults().readTimeout(READ_TIMEOUT);

    private final List<Listener> listeners = new ArrayList<>();

    /** Takes the place of the default pool for the tasks of handshakes, so that their CPU time can be counted. */
    private final ExecutorService tasks = Executors.newSingleThreadExecutor();

    private final ConnectionOptions options;
    private final EventBase base;

    public TickloopServer(Setup setup, Wire wire) {
        options = wire == Wire.PLAIN
                ? PLAIN
                : PLAIN.tls(Credentials.serverContext()).executor(tasks);
        base = setup.builder().build();
        base.start();
    }

    @Override
    public InetSocketAddress serveHello() throws IOException {
        return listen(connection -> {
            Input input = connection.input();
            for (int end = input.indexOf(Hello.REQUEST_END); end >= 0; end = input.indexOf(Hello.REQUEST_END)) {
                input.skip(end + Hello.REQUEST_END.length);
                connection.write(Hello.REPLY);
            }
        });
    }

    @Override
    public InetSocketAddress serveHelloOnce() throws IOException {
        return listen(connection -> {
            int end = connection.input().indexOf(Hello.REQUEST_END);
            if (end >= 0) {
                connection.input().skip(end + Hello.REQUEST_END.length);
                connection.write(Hello.REPLY);
                connection.close();
            }
        });
    }

    @Override
    public InetSocketAddress serveEcho() throws IOException {
        return listen(connection -> connection.write(connection.input()));
    }

    @Override
    public InetSocketAddress serveProxy(InetSocketAddress target) throws IOException {
        return listen(new ConnectionHandler() {
            @Override
            public void onOpen(Connection client) {
                Connection upstream = Connection.connect(base, target, PLAIN, piped -> {});
                client.pipeTo(upstream);
                upstream.pipeTo(client);
            }

            @Override
            public void onData(Connection client) {}
        });
    }

    private InetSocketAddress listen(ConnectionHandler handler) throws IOException {
        Listener listener = Listener.open(base, ANY_LOOPBACK_PORT, options, () -> handler);
        listeners.add(listener);
        return (InetSocketAddress) listener.address();
    }

    @Override
    public int connections() {
        return listeners.stream()
                .mapToInt(listener -> listener.connections().size())
                .sum();
    }

    @Override
    public Meter startMeter() throws IOException {
        if (!SystemCalls.areCounted()) {
            return new ThreadMeter(base, tasks);
        }
        Path counts = SystemCalls.fileOf(base);
        SystemCalls start = SystemCalls.read(counts);
        Meter threads = new ThreadMeter(base, tasks);
        return operations -> threads.stop(operations)
                .with(Metric.WRITES, SystemCalls.read(counts).writesForEachReadSince(start));
    }

    @Override
    public long directBytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
    }

    @Override
    public void close() {
        base.close();
        tasks.close();
    }
}
