package io.tickloop.bench.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetAddress;
import java.util.Optional;

/** The two kinds of Netty's event loop. */
public enum NettyTransport {
    NIO,
    EPOLL;

    public Optional<String> whyUnavailable() {
        return this == NIO || Epoll.isAvailable()
                ? Optional.empty()
                : Optional.of("Netty's native transport does not load: " + Epoll.unavailabilityCause());
    }

    /** Opens a group of one loop. */
    public EventLoopGroup open() {
        return new MultiThreadIoEventLoopGroup(
                1, this == NIO ? NioIoHandler.newFactory() : EpollIoHandler.newFactory());
    }

    /** Makes the loop watch a listening socket, to which nothing connects. */
    public void watchChannel(EventLoopGroup group) {
        Check.completes(new ServerBootstrap()
                .group(group)
                .channel(this == NIO ? NioServerSocketChannel.class : EpollServerSocketChannel.class)
                .childHandler(new ChannelInboundHandlerAdapter())
                .bind(InetAddress.getLoopbackAddress(), 0));
    }

    public static void close(EventLoopGroup group) {
        Check.completes(group.shutdownGracefully(0, 10, SECONDS));
    }
}
