package io.tickloop.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.Test;

/** Peers that others wrote. The JDK's client socket and its HttpClient are in the tests of plain connections. */
class TlsPeersTest extends TlsTest {
    private static final byte[] BYTES = noise(300_000);

    private final Probe ours = probe();

    /** Whether Netty saw our close_notify. */
    private final CompletableFuture<Boolean> closeNotified = new CompletableFuture<>();

    /** Sends the bytes, and closes when as many have come back. */
    private Probe sender() {
        return ours.whenOpen(connection -> connection.write(BYTES)).whenData(connection -> {
            ours.collect(connection);
            if (ours.received.size() == BYTES.length) {
                connection.close();
            }
        });
    }

    private void assertEchoed() throws Exception {
        assertNull(ours.closed.get());
        assertArrayEquals(BYTES, ours.received.toByteArray());
        assertEquals(protocol, ours.opened.get().tlsSession().getProtocol());
    }

    @Test
    void ourClientTalksToTheJdksServerSocket() throws Exception {
        var door = (SSLServerSocket)
                closeLater(Pki.SERVER_CONTEXT.getServerSocketFactory().createServerSocket(0, 1, ANY_PORT.getAddress()));
        door.setEnabledProtocols(new String[] {protocol});
        var echoed = inBackground(() -> {
            try (Socket socket = door.accept()) {
                return socket.getInputStream().transferTo(socket.getOutputStream());
            }
        });
        Connection.connect(started(), door.getLocalSocketAddress(), client(), sender());
        assertEchoed();
        assertEquals(BYTES.length, echoed.get());
    }

    @Test
    void ourClientTalksToNetty() throws Exception {
        Channel door = new ServerBootstrap()
                .group(nettyLoop())
                .channel(NioServerSocketChannel.class)
                .childHandler(nettyEcho(false))
                .bind(ANY_PORT)
                .sync()
                .channel();
        Connection.connect(started(), door.localAddress(), client(), sender());
        assertEchoed();
        assertTrue(closeNotified.get());
    }

    @Test
    void nettyTalksToOurServer() throws Exception {
        new Bootstrap()
                .group(nettyLoop())
                .channel(NioSocketChannel.class)
                .handler(nettyEcho(true))
                .connect(listen(started(), server(), sender()).address())
                .sync();
        assertEchoed();
        assertTrue(closeNotified.get());
    }

    private EventLoopGroup nettyLoop() {
        var group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        closeLater(() -> group.shutdownGracefully(0, 5, SECONDS).sync());
        return group;
    }

    private ChannelInitializer<Channel> nettyEcho(boolean client) {
        SSLEngine engine = (client ? Pki.CLIENT_CONTEXT : Pki.SERVER_CONTEXT).createSSLEngine();
        engine.setUseClientMode(client);
        engine.setEnabledProtocols(new String[] {protocol});
        var echo = new ChannelInboundHandlerAdapter() {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // A lost write shows in the echo.
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                context.writeAndFlush(bytes);
            }

            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                if (event instanceof SslCloseCompletionEvent close) {
                    closeNotified.complete(close.isSuccess());
                }
            }
        };
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new SslHandler(engine), echo);
            }
        };
    }
}
