package io.tickloop.bench.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Passes each buffer on to a partner as it is. The partner relays to this channel, and reads only while this one is
 * writable. A channel that is its own partner echoes.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A void promise reports a failure to the pipeline.
final class NettyRelay extends ChannelInboundHandlerAdapter {
    private final Channel partner;

    NettyRelay(Channel partner) {
        this.partner = partner;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        partner.writeAndFlush(bytes, partner.voidPromise());
    }

    /** A buffer that fills the queue and is flushed at once must not cost two changes of the partner's interest. */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            partner.config().setAutoRead(true);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!partner.isWritable()) {
            context.channel().config().setAutoRead(false);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (partner.isActive()) {
            partner.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
    }
}
