package io.tickloop.backend.posix;

import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/**
 * A function that a loop calls in every turn, and whose failure changes nothing.
 *
 * <p>A call that captures {@code errno} slices its segment, which costs 40 bytes whenever escape analysis misses it, as
 * it did in some runs. So callers use the plain handle, and repeat only a failed call to learn why; a wait is repeated
 * with no timeout, and plainly at first, so that a signal costs no memory either. A record, so that the JIT treats the
 * plain handle of a constant as a constant.
 */
record HotFunction(MethodHandle plain, RareFunction capturing) {
    static HotFunction link(String name, FunctionDescriptor signature) {
        return new HotFunction(Downcalls.link(name, signature), new RareFunction(name, signature, Downcalls.ERRNO));
    }

    static Optional<HotFunction> linkIfPresent(String name, FunctionDescriptor signature) {
        return Downcalls.isPresent(name) ? Optional.of(link(name, signature)) : Optional.empty();
    }

    MethodHandle withErrno() {
        return capturing.handle();
    }
}
