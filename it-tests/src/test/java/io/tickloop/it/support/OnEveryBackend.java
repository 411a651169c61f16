package io.tickloop.it.support;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test of a subclass once for each backend. */
@ParameterizedClass(name = "on {0}")
@MethodSource("io.tickloop.it.support.Backends#all")
public abstract class OnEveryBackend extends LoopTest {
    @Parameter
    private String backend;

    @Override
    protected final String backend() {
        return backend;
    }
}
