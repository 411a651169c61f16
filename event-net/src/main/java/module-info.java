import org.jspecify.annotations.NullMarked;

/** Buffered connections, listeners, rate limits and TLS. */
@NullMarked
module io.tickloop.net {
    requires static org.jspecify;
    requires transitive io.tickloop.api;

    exports io.tickloop.net;
}
