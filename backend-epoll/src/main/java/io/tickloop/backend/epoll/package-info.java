/** A backend on Linux's epoll(7). */
@NullMarked
package io.tickloop.backend.epoll;

import org.jspecify.annotations.NullMarked;
