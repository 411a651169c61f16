/** Certificates and keys: reading them from PEM files, and choosing one by name. Any thread may use it. */
@NullMarked
package io.tickloop.net.certificate;

import org.jspecify.annotations.NullMarked;
