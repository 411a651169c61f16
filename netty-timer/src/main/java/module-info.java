import org.jspecify.annotations.NullMarked;

/** Netty's {@code Timer} on an event loop. */
@NullMarked
module io.tickloop.netty {
    requires static org.jspecify;
    requires transitive io.netty.common;
    requires transitive io.tickloop.api;

    exports io.tickloop.netty;
}
