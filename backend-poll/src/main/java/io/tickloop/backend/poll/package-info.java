/** A backend on Linux's ppoll(2). */
@NullMarked
package io.tickloop.backend.poll;

import org.jspecify.annotations.NullMarked;
