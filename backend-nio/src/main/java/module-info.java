import org.jspecify.annotations.NullMarked;

/** A backend on {@link java.nio.channels.Selector}, for every platform. */
@NullMarked
module io.tickloop.backend.nio {
    requires static org.jspecify;
    requires io.tickloop.api;

    provides io.tickloop.spi.BackendProvider with
            io.tickloop.backend.nio.NioBackendProvider;
}
