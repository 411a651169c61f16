package io.tickloop.net.socket;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tickloop.EventBase;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Turns a name into addresses, in the order in which to try them. */
public final class Lookup {
    private static final int THREADS = 32;
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";

    /** What the JDK parses, or refuses, without asking a name server. */
    private static final Pattern LITERAL =
            Pattern.compile("(" + OCTET + "\\.){3}" + OCTET + "|\\p{XDigit}*:[\\p{XDigit}:.]*");

    private static final Executor POOL = newPool();

    private Lookup() {}

    /** Returns a future that completes on the loop's thread. */
    static CompletableFuture<List<InetAddress>> start(EventBase base, String host, SocketSettings settings)
            throws IOException {
        SocketSettings.Resolver resolver = settings.resolver();
        if (resolver == null && isLiteral(host)) {
            return CompletableFuture.completedFuture(List.of(InetAddress.getAllByName(host)));
        }
        return base.offload(requireNonNullElse(settings.executor(), POOL), () -> {
            List<InetAddress> found =
                    resolver != null ? resolver.resolve(host) : List.of(InetAddress.getAllByName(host));
            if (requireNonNull(found, "The resolver returned null").isEmpty()) {
                throw new UnknownHostException("The resolver found no address for " + host);
            }
            return alternateFamilies(found);
        });
    }

    public static boolean isLiteral(String host) {
        return LITERAL.matcher(host).matches();
    }

    /** RFC 8305, section 4: the first address stays first, and then IPv6 and IPv4 take turns. */
    static List<InetAddress> alternateFamilies(List<InetAddress> addresses) {
        Queue<InetAddress> preferred = new ArrayDeque<>();
        Queue<InetAddress> others = new ArrayDeque<>();
        boolean sixFirst = addresses.get(0) instanceof Inet6Address;
        addresses.stream()
                .distinct()
                .forEach(address -> ((address instanceof Inet6Address) == sixFirst ? preferred : others).add(address));
        List<InetAddress> ordered = new ArrayList<>();
        while (!preferred.isEmpty() || !others.isEmpty()) {
            if (!preferred.isEmpty()) {
                ordered.add(preferred.remove());
            }
            if (!others.isEmpty()) {
                ordered.add(others.remove());
            }
        }
        return ordered;
    }

    private static Executor newPool() {
        var pool = new ThreadPoolExecutor(
                THREADS, THREADS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("tickloop-lookup"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
