package io.tickloop.net;

import static io.tickloop.net.Requests.CLOSE;
import static io.tickloop.net.Requests.CLOSED;
import static io.tickloop.net.Requests.CLOSE_WHEN_DONE;
import static io.tickloop.net.Requests.FAIL;
import static io.tickloop.net.Requests.FAIL_AFTER_OUTPUT;
import static io.tickloop.net.Requests.FAIL_AT_ONCE;
import static io.tickloop.net.Requests.OFFER;
import static io.tickloop.net.Requests.PEER_ENDED;
import static java.util.Objects.requireNonNull;

import io.tickloop.net.buffer.Buffers;
import io.tickloop.net.report.Aborted;
import io.tickloop.net.report.UnreadInput;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The pipes that one connection is an end of. The other ends may belong to other loops, and use only its volatile
 * fields.
 *
 * <p>A source tells its destination what has happened, by requests. A destination only wakes its sources, and each then
 * looks at the destination on its own loop. A new source is listed before it first looks, and a destination changes
 * before it reads the list, so no change is missed.
 */
final class Pipes {
    private final Driver driver;
    private final Requests requests;
    private final Outbox outbox;
    private volatile @Nullable Pipes destination;

    /** Null until the first source comes. */
    private volatile @Nullable Set<Pipes> sources;

    /** Whether the destination has had all the input that it is going to get. */
    private volatile boolean feedEnded;

    /** What the other ends have last been told of. */
    private int passedOn;

    Pipes(Driver driver) {
        this.driver = driver;
        this.requests = driver.requests;
        this.outbox = driver.outbox;
    }

    /** Makes the pipe, from any thread. */
    void connectTo(Pipes to) {
        Set<Pipes> fellows = to.ownSources();
        boolean closed;
        synchronized (requests) {
            if (destination != null) {
                throw new IllegalStateException("pipeTo() was called on this connection before");
            }
            requests.make(OFFER);
            fellows.add(this);
            destination = to;
            closed = requests.has(CLOSED);
        }
        if (closed) {
            if (requests.cause() instanceof UnreadInput lost) {
                to.requests.fail(FAIL_AFTER_OUTPUT, new Aborted("The pipe was made after its source had closed", lost));
            }
            closed();
        }
    }

    private Set<Pipes> ownSources() {
        synchronized (requests) {
            if (sources == null) {
                sources = ConcurrentHashMap.newKeySet(1);
            }
            return sources;
        }
    }

    @Nullable
    Driver destination() {
        Pipes to = destination;
        return to == null ? null : to.driver;
    }

    boolean hasDestination() {
        return destination != null;
    }

    /** Whether this connection is or has been an end of a pipe. */
    boolean isEnd() {
        return destination != null || sources != null;
    }

    boolean hasSources() {
        return sources != null;
    }

    // ---- As a destination.

    /** Whether a source may still write to this connection. */
    boolean isFed() {
        Set<Pipes> all = sources;
        return all != null && all.stream().anyMatch(source -> !source.feedEnded);
    }

    void wakeSources() {
        Set<Pipes> all = sources;
        if (all != null) {
            all.forEach(source -> source.requests.wake());
        }
    }

    // ---- As a source.

    /** Whether the destination may still get input from this connection. */
    boolean isFeeding() {
        return destination != null && !feedEnded;
    }

    boolean isDestinationFull() {
        Pipes to = destination;
        return to != null && to.outbox.isFull();
    }

    boolean hasDestinationOutput() {
        Pipes to = destination;
        return to != null && !to.outbox.isEmpty();
    }

    boolean hasDestinationsPeerEnded() {
        Pipes to = destination;
        return to != null && to.requests.has(PEER_ENDED);
    }

    /** A large read into an empty queue leaves no more there than a usual one just below the default high mark. */
    int readSize() {
        Pipes to = requireNonNull(destination);
        if (to.driver.settings.budget().isTight() || driver.settings.budget().isTight()) {
            return Buffers.SMALL_READ_SIZE;
        }
        return to.outbox.isEmpty() ? Buffers.LARGE_READ_SIZE : Buffers.READ_SIZE;
    }

    /** Moves all input on. */
    void forward(Input input) {
        Pipes to = requireNonNull(destination);
        if (to.requests.base().isLoopThread()) {
            input.skip(to.driver.sendDirectly(input.view()));
        }
        if (input.available() > 0 && !to.outbox.write(input)) {
            to.outbox.failIfTorn();
            followDestination();
            if (requests.has(FAIL | CLOSE)) {
                stopReading();
            } else {
                requests.failNamed(
                        FAIL_AFTER_OUTPUT,
                        new IOException("Input was dropped, since the output that it is piped to has been shut down"));
            }
        }
    }

    /** Fails or closes this connection if its destination has. */
    void followDestination() {
        Pipes to = destination;
        if (to == null) {
            return;
        }
        // Read first, since a connection that fails has its failure before it is closed.
        boolean gone = to.requests.has(CLOSE | CLOSED);
        if (to.requests.has(FAIL)) {
            follow(to, "The connection that this one was piped to failed");
        }
        if (gone) {
            stopReading();
        }
    }

    private void stopReading() {
        if (requests.has(FAIL)) {
            requests.note(FAIL_AFTER_OUTPUT, 0);
        } else if (feedEnded) {
            // The pipe has done its work, so its end is no reason to cut what this connection is still sending.
            requests.note(CLOSE_WHEN_DONE, 0);
        } else if (!requests.has(CLOSE)) {
            requests.endOutput(CLOSE);
        }
    }

    /** Fails this connection because the other end has: at once if that one did, and else after the output. */
    private void follow(Pipes failed, String why) {
        int atOnce = failed.requests.firstFailure() & FAIL_AT_ONCE;
        if (atOnce != 0 || !requests.has(FAIL)) {
            var cause = new Aborted(why, requireNonNull(failed.requests.cause()));
            synchronized (requests) {
                if (atOnce != 0 || !requests.has(FAIL)) {
                    requests.fail(atOnce != 0 ? atOnce : FAIL_AFTER_OUTPUT, cause);
                }
            }
        }
    }

    /** Tells the other ends of a close or a failure, once for each. */
    void passOn() {
        int news = requests.has(FAIL) ? FAIL : CLOSE;
        if (news != passedOn) {
            tellOfFailure();
            wakeSources();
            passedOn = news;
        }
    }

    private void tellOfFailure() {
        Pipes to = destination;
        if (to != null && requests.has(FAIL)) {
            to.follow(this, "The connection that was piped to this one failed");
        }
    }

    /** Tells the destination that no more input is coming. Its output ends when its last source has said so. */
    void endFeed() {
        Pipes to = destination;
        if (to != null && !feedEnded) {
            endFeed(to);
        }
    }

    private void endFeed(Pipes to) {
        // First, or the destination could take a stream that was cut for a complete one.
        tellOfFailure();
        feedEnded = true;
        if (!to.isFed()) {
            to.requests.endOutput(0);
        }
    }

    /** Tells the other ends that this connection has closed. A second call does no harm. */
    void closed() {
        wakeSources();
        Pipes to = destination;
        if (to != null) {
            endFeed(to);
            to.ownSources().remove(this);
        }
    }
}
