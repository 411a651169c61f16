package io.tickloop.net;

import static java.util.Objects.requireNonNull;

import io.tickloop.EventBase;
import io.tickloop.net.time.TokenBucket;
import org.jspecify.annotations.Nullable;

/**
 * A speed for {@link ConnectionOptions#readRate} or {@link ConnectionOptions#writeRate}. It is a token bucket: it
 * starts full, fills at the rate, and holds at most the <em>burst</em>, which is what may pass at once after a quiet
 * time. A burst of less than the loop's lateness is worth, say 2 ms, keeps the speed below the rate. It is thread-safe.
 */
public final class RateLimit {
    private final long bytesPerSecond;
    private final long burst;
    private final @Nullable TokenBucket shared;

    private RateLimit(@Nullable EventBase base, long bytesPerSecond, long burst) {
        Settings.checkRange("bytesPerSecond", bytesPerSecond, 1, 1L << 50);
        Settings.checkRange("burst", burst, 1, 1L << 50);
        this.bytesPerSecond = bytesPerSecond;
        this.burst = burst;
        this.shared = base == null ? null : new TokenBucket(base, bytesPerSecond, burst);
    }

    /**
     * Creates a limit that each connection has to itself, in each direction that it is used for.
     *
     * @param bytesPerSecond the rate, at least 1
     * @param burst in bytes, at least 1
     * @return the limit
     */
    public static RateLimit perConnection(long bytesPerSecond, long burst) {
        return new RateLimit(null, bytesPerSecond, burst);
    }

    /**
     * Creates a limit on the sum of all that use it. Busy connections get equal shares, and idle ones cost nothing.
     *
     * @param base the base of all those connections
     * @param bytesPerSecond the rate, at least 1
     * @param burst in bytes, at least 1
     * @return the limit
     */
    public static RateLimit shared(EventBase base, long bytesPerSecond, long burst) {
        return new RateLimit(requireNonNull(base, "base"), bytesPerSecond, burst);
    }

    void checkUsableOn(EventBase base) {
        if (shared != null && !shared.base.equals(base)) {
            throw new IllegalArgumentException(
                    "A shared RateLimit serves only the base that it was made for: make one for each base");
        }
    }

    TokenBucket.Member join(EventBase base, Runnable wake) {
        TokenBucket bucket = shared != null ? shared : new TokenBucket(base, bytesPerSecond, burst);
        return bucket.new Member(wake);
    }
}
