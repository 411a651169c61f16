package io.tickloop.bench.io;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.ResourceLeakDetector;
import io.tickloop.bench.measure.NettyTransport;
import java.net.SocketAddress;

/** Echoes as Netty's guide does, and saves what it can: no promise for a write, and no sampling for leaks. */
final class NettyEchoServer implements Echo.Server {
    private final EventLoopGroup group;
    private final SocketAddress address;

    NettyEchoServer(NettyTransport transport) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        group = transport.open();
        address = new ServerBootstrap()
                .group(group)
                .channel(transport.serverChannel())
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new Handler())
                .bind(Echo.anyLoopbackPort())
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }

    @Override
    public SocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        NettyTransport.close(group);
    }

    @ChannelHandler.Sharable
    private static final class Handler extends ChannelInboundHandlerAdapter {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports a failure to the pipeline.
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.write(message, context.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }
    }
}
