import org.jspecify.annotations.NullMarked;

/** Tickloop's API, and the SPIs for backends and timer queues. */
@NullMarked
module io.tickloop.api {
    requires static org.jspecify;

    exports io.tickloop;
    exports io.tickloop.spi;

    uses io.tickloop.EventBase.Builder;
}
