/**
 * The engine. Start reading at {@code Loop.turn}, and then read {@code Agenda}, {@code EventState} and {@code
 * LoopLock}.
 *
 * <p>Any thread calls {@code LoopBase}, the events and the executors. What the loop's thread works on is guarded by
 * {@code LoopLock}. Each class says which it is.
 */
@NullMarked
package io.tickloop.core;

import org.jspecify.annotations.NullMarked;
