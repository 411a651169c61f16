package io.tickloop.bench.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.List;

/** Answers all the requests of a read with one pooled buffer of the right size, one flush and no needless promise. */
@SuppressWarnings("FutureReturnValueIgnored") // A void promise reports a failure to the pipeline.
final class NettyHello extends ByteToMessageDecoder {
    private static final int REQUEST_END = ByteBuffer.wrap(Hello.REQUEST_END).getInt();

    private final boolean closesAfterReply;

    NettyHello(boolean closesAfterReply) {
        this.closesAfterReply = closesAfterReply;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> messages) {
        int requests = 0;
        while (skipRequest(input)) {
            requests++;
        }
        if (requests > 0) {
            ByteBuf replies = context.alloc().ioBuffer(requests * Hello.REPLY.length);
            for (int i = 0; i < requests; i++) {
                replies.writeBytes(Hello.REPLY);
            }
            if (closesAfterReply) {
                context.writeAndFlush(replies).addListener(ChannelFutureListener.CLOSE);
            } else {
                context.writeAndFlush(replies, context.voidPromise());
            }
        }
    }

    /** Netty searches for a single byte eight at a time, which its search for a pattern does not. */
    private static boolean skipRequest(ByteBuf input) {
        int from = input.readerIndex() + Integer.BYTES - 1;
        while (from < input.writerIndex()) {
            int feed = input.indexOf(from, input.writerIndex(), (byte) '\n');
            if (feed < 0) {
                return false;
            }
            from = feed + 1;
            if (input.getInt(from - Integer.BYTES) == REQUEST_END) {
                input.readerIndex(from);
                return true;
            }
        }
        return false;
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.channel().config().setAutoRead(context.channel().isWritable());
    }
}
