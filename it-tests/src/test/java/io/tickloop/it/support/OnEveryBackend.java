package io.tickloop.it.support;

import java.util.List;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each test of a subclass once for each backend. Without {@code -Plong}, the classes share the native backends
 * out among themselves.
 */
@ParameterizedClass(name = "on {0}")
@MethodSource("io.tickloop.it.support.OnEveryBackend#backends")
public abstract class OnEveryBackend extends LoopTest {
    @Parameter
    private String backend;

    static List<String> backends(TestInfo info) {
        List<String> natives = Backends.nativeOnes();
        if (natives.isEmpty() || !System.getProperty("excluded.tags", "").contains("long")) {
            return Backends.all();
        }
        int turn = info.getTestClass().orElseThrow().getSimpleName().length();
        return List.of("nio", natives.get(turn % natives.size()));
    }

    @Override
    protected final String backend() {
        return backend;
    }
}
