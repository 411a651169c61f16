import org.jspecify.annotations.NullMarked;

/** What the epoll and poll backends share. It makes all their restricted calls, so the JVM flags name this module. */
@NullMarked
@SuppressWarnings("module") // The two backends are compiled after this module.
module io.tickloop.backend.posix {
    requires static org.jspecify;
    requires io.tickloop.api;

    exports io.tickloop.backend.posix to
            io.tickloop.backend.epoll,
            io.tickloop.backend.poll;
}
