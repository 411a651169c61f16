package io.tickloop.bench.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.tickloop.bench.c.Driver;
import io.tickloop.bench.measure.Check;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.Sample;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A proxy on libevent's bufferevents, in a process that runs {@code proxy.h}. */
public final class LibeventProxy implements ProxyServer {
    private final Driver driver;
    private @Nullable Process process;

    public LibeventProxy(Driver driver) {
        this.driver = driver;
    }

    @Override
    public InetSocketAddress serveProxy(InetSocketAddress target) throws IOException {
        process = driver.serve("heap", READ_TIMEOUT, "proxy", Integer.toString(target.getPort()));
        return new InetSocketAddress(target.getAddress(), (int) readNumber());
    }

    @Override
    public Meter startMeter() throws IOException {
        long startCpu = cpuNanos();
        long startTime = System.nanoTime();
        return operations ->
                Sample.ofCosts((double) (System.nanoTime() - startTime), (double) (cpuNanos() - startCpu), operations);
    }

    private long cpuNanos() throws IOException {
        requireNonNull(process).getOutputStream().write('\n');
        process.getOutputStream().flush();
        return readNumber();
    }

    private long readNumber() throws IOException {
        String line = requireNonNull(process).inputReader(US_ASCII).readLine();
        if (line == null) {
            throw new IOException("The proxy's process has ended");
        }
        return Long.parseLong(line);
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.getOutputStream().close();
            Check.equal(0, Check.completes(process.onExit()).exitValue(), "the exit status of the proxy");
        }
    }
}
