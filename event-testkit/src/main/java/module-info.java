import org.jspecify.annotations.NullMarked;

/** Virtual time for tests of programs, and conformance suites for backends and timer queues. */
@NullMarked
module io.tickloop.testkit {
    requires static org.jspecify;
    requires static org.junit.jupiter.api;
    requires transitive io.tickloop.api;

    exports io.tickloop.testkit;

    opens io.tickloop.testkit to
            org.junit.platform.commons;
}
