package io.tickloop.bench.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.netty.util.ResourceLeakDetector;
import io.tickloop.bench.measure.Meter;
import io.tickloop.bench.measure.NettyTransport;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The services on Netty's native transport, with its default allocator, which pools, and no sampling for leaks. */
public final class NettyServer implements Server {
    private final AtomicInteger open = new AtomicInteger();

    /** One listener for all channels, so that counting adds nothing to their size. */
    private final ChannelFutureListener countClose = closed -> open.decrementAndGet();

    private final EventLoopGroup group;

    /** Null for plain connections. Its engines run their tasks on the loop, which costs the least. */
    private final @Nullable SslContext tls;

    public NettyServer(Wire wire, SslProvider provider) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        tls = wire == Wire.PLAIN ? null : tlsContext(provider);
        group = NettyTransport.EPOLL.open();
    }

    public static Optional<String> whyUnavailable(SslProvider provider) {
        return provider == SslProvider.JDK || OpenSsl.isAvailable()
                ? NettyTransport.EPOLL.whyUnavailable()
                : Optional.of("BoringSSL does not load: " + OpenSsl.unavailabilityCause());
    }

    private static SslContext tlsContext(SslProvider provider) {
        try {
            return SslContextBuilder.forServer(Credentials.keys())
                    .sslProvider(provider)
                    .build();
        } catch (SSLException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public InetSocketAddress serveHello() {
        return listen(channel -> new NettyHello(false));
    }

    @Override
    public InetSocketAddress serveHelloOnce() {
        return listen(channel -> new NettyHello(true));
    }

    @Override
    public InetSocketAddress serveEcho() {
        return listen(NettyRelay::new);
    }

    @Override
    public InetSocketAddress serveProxy(InetSocketAddress target) {
        return listen(client -> new NettyRelay(connect(client, target)));
    }

    /** The client is not read until there is somewhere to write. */
    @SuppressWarnings("FutureReturnValueIgnored") // The workload notices a proxy that does not connect.
    private Channel connect(Channel client, InetSocketAddress target) {
        client.config().setAutoRead(false);
        ChannelFuture connecting = new Bootstrap()
                .group(group)
                .channel(EpollSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .handler(pipeline(upstream -> new NettyRelay(client)))
                .connect(target);
        connecting.addListener(connected -> client.config().setAutoRead(true));
        return connecting.channel();
    }

    private InetSocketAddress listen(Function<Channel, ChannelHandler> handlers) {
        return (InetSocketAddress) new ServerBootstrap()
                .group(group)
                .channel(EpollServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(pipeline(handlers))
                .bind(ANY_LOOPBACK_PORT)
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }

    private ChannelHandler pipeline(Function<Channel, ChannelHandler> handlers) {
        return new ChannelInitializer<>() {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // It is the future that the listener was added to.
            protected void initChannel(Channel channel) {
                if (channel.parent() != null) {
                    open.incrementAndGet();
                    channel.closeFuture().addListener(countClose);
                    if (tls != null) {
                        channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                    }
                }
                channel.pipeline()
                        .addLast(new ReadTimeoutHandler(READ_TIMEOUT.toSeconds(), SECONDS), handlers.apply(channel));
            }
        };
    }

    @Override
    public int connections() {
        return open.get();
    }

    @Override
    public Meter startMeter() {
        return new ThreadMeter(group);
    }

    @Override
    public long directBytes() {
        return ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                .metric()
                .usedDirectMemory();
    }

    @Override
    public void close() {
        NettyTransport.close(group);
    }
}
