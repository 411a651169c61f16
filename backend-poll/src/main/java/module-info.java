import org.jspecify.annotations.NullMarked;

/** A backend on Linux's ppoll(2). */
@NullMarked
module io.tickloop.backend.poll {
    requires static org.jspecify;
    requires io.tickloop.api;
    requires io.tickloop.backend.posix;

    provides io.tickloop.spi.BackendProvider with
            io.tickloop.backend.poll.PollBackendProvider;
}
