package io.tickloop.net.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The options of a connection that concern connecting. A null resolver or executor stands for the default. */
public record SocketSettings(
        Map<SocketOption<?>, Object> socketOptions,
        Duration connectTimeout,
        @Nullable Resolver resolver,
        @Nullable Executor executor) {

    /** Finds the addresses of a name, and may block. */
    public interface Resolver {
        List<InetAddress> resolve(String host) throws IOException;
    }
}
