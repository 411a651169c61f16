import org.jspecify.annotations.NullMarked;

/** Virtual time for tests of programs, and conformance suites for backends and timer queues. */
@NullMarked
module io.tickloop.testkit {
    requires static org.jspecify;
    requires transitive io.tickloop.api;
    requires transitive org.junit.jupiter.api;

    exports io.tickloop.testkit;

    opens io.tickloop.testkit to
            org.junit.platform.commons;
}
