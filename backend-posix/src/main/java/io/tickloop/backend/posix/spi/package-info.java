/** The base of a native backend. Nothing else in this module is API. */
@NullMarked
package io.tickloop.backend.posix.spi;

import org.jspecify.annotations.NullMarked;
