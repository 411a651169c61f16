import org.jspecify.annotations.NullMarked;

/** The base of native backends. It makes all restricted calls of epoll and poll, so the JVM flags name this module. */
@NullMarked
@SuppressWarnings("module") // The two backends are compiled after this module.
module io.tickloop.backend.posix {
    requires static org.jspecify;
    requires transitive io.tickloop.api;

    exports io.tickloop.backend.posix.spi;
    exports io.tickloop.backend.posix to
            io.tickloop.backend.epoll,
            io.tickloop.backend.poll;
}
