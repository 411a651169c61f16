package io.tickloop.net.transport;

import io.tickloop.net.kernel.SocketTable.Ends;
import io.tickloop.net.kernel.SocketTable.SendQueue;
import io.tickloop.net.kernel.SocketTable.Waiting;
import io.tickloop.net.kernel.TableReader.Question;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how much of a link's output the kernel still holds. It is for the thread of the connection that asks, which
 * need not be the link's own.
 */
public final class Gauge {
    /** Stands for the bytes that the kernel holds, where it does not tell. */
    public static final int UNKNOWN = -1;

    private final Transport.Host asker;
    private final Link link;
    private @Nullable Question question;
    private long writtenWhenAsked;
    private long askedAt;

    /**
     * What the kernel has said.
     *
     * @param askedAt when it was asked, by the base's clock
     * @param written what it had been given then
     * @param writtenSince what it has been given since, of which it may or may not have counted any part
     * @param held what the peer had not acknowledged a little later, or {@link #UNKNOWN}
     * @param peerIsLost whether the kernel repeats itself, and gets no answer
     */
    public record Reading(long askedAt, long written, long writtenSince, int held, boolean peerIsLost) {
        /** How far into the stream the peer has come at least, if the kernel tells. */
        public long delivered() {
            return written - Math.max(held, 0);
        }

        /** How far it has come at most. It is too high only by what was written after the kernel had counted. */
        public long mostDelivered() {
            return delivered() + writtenSince;
        }
    }

    public Gauge(Transport.Host asker, Link link) {
        this.asker = asker;
        this.link = link;
    }

    /**
     * Returns a new reading, or null if that has yet to come. Then the connection is woken when it is there, and calls
     * this again. A Unix socket's bytes are with the peer at once.
     *
     * @param patience how long the reading may be put off, so that more connections share it
     */
    public @Nullable Reading read(Duration patience) {
        if (question == null) {
            askedAt = asker.base().now();
            writtenWhenAsked = link.bytesWritten();
            if (writtenWhenAsked == 0
                    || !(link.localAddress() instanceof InetSocketAddress local
                            && link.remoteAddress() instanceof InetSocketAddress remote)) {
                return new Reading(askedAt, writtenWhenAsked, 0, 0, false);
            }
            question = asker.tableReader().ask(new Ends(local, remote), patience, asker::wake);
        }
        if (!question.isAnswered()) {
            return null;
        }
        SendQueue queue = question.answer();
        question = null;
        return new Reading(
                askedAt,
                writtenWhenAsked,
                Math.max(0, link.bytesWritten() - writtenWhenAsked),
                queue == null ? UNKNOWN : queue.bytes(),
                queue != null && queue.waiting() == Waiting.FOR_LOST_PEER);
    }

    /** Whether a reading is under way, or has come and is yet to be {@linkplain #read read}. */
    public boolean hasAsked() {
        return question != null;
    }

    /** Whether a wake is still to come. */
    public boolean isWaiting() {
        return question != null && !question.isAnswered();
    }

    /** Drops the reading that has been asked for, since it would be out of date. */
    public void forget() {
        question = null;
    }
}
