/** Virtual time for tests of programs, and conformance suites for backends and timer queues. */
@NullMarked
package io.tickloop.testkit;

import org.jspecify.annotations.NullMarked;
