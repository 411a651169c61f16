/**
 * The workloads on buffered connections. A server with one loop listens on the loopback interface, and the same
 * blocking clients load every server. They share the machine with it, so only what the server's own threads use is
 * counted.
 */
@NullMarked
package io.tickloop.bench.net;

import org.jspecify.annotations.NullMarked;
