/** The demo and short programs. {@link io.tickloop.examples.Main} runs them by name. */
@NullMarked
package io.tickloop.examples;

import org.jspecify.annotations.NullMarked;
