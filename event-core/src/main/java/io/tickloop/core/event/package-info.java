/**
 * The kinds of event, the calls that users make on them, and the state word that those calls change. Any thread may use
 * it. {@code EventState} says what the threads share, and how each race between them ends.
 *
 * <p>An event reaches what belongs to the loop's thread only through {@code LoopSide}.
 */
@NullMarked
package io.tickloop.core.event;

import org.jspecify.annotations.NullMarked;
