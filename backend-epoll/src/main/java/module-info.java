import org.jspecify.annotations.NullMarked;

/** A backend on Linux's epoll(7). */
@NullMarked
module io.tickloop.backend.epoll {
    requires static org.jspecify;
    requires io.tickloop.api;
    requires io.tickloop.backend.posix;

    provides io.tickloop.spi.BackendProvider with
            io.tickloop.backend.epoll.EpollBackendProvider;
}
