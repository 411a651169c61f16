/** The causes of a close, and how they reach the log. Each class says which threads may use it. */
@NullMarked
package io.tickloop.net.report;

import org.jspecify.annotations.NullMarked;
