/**
 * The soak: a thousand threads use one base for a long time, and every add, connection and byte of memory is audited.
 */
@NullMarked
package io.tickloop.stress.soak;

import org.jspecify.annotations.NullMarked;
