/** What the epoll and poll backends share. It is no API: any release may change it. */
@NullMarked
package io.tickloop.backend.posix;

import org.jspecify.annotations.NullMarked;
