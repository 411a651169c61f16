package io.tickloop.it.net;

import io.tickloop.it.support.Backends;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.provider.Arguments;

/** The backends and protocols on which a class of connection tests runs. */
final class Variants {
    static final String PLAIN = "plain";
    static final String TLS_13 = "TLSv1.3";
    static final String TLS_12 = "TLSv1.2";

    private Variants() {}

    /** Plain on every backend, and each version of TLS on one, which differs from class to class. */
    static List<Arguments> of(TestInfo info) {
        Class<?> tests = info.getTestClass().orElseThrow();
        boolean java17 = Runtime.version().feature() == 17;
        List<String> backends = java17 ? List.of("nio") : Backends.all();
        List<Arguments> variants = new ArrayList<>();
        if (!java17 && !TlsTest.class.isAssignableFrom(tests)) {
            backends.forEach(backend -> variants.add(Arguments.of(backend, PLAIN)));
        }
        int turn = tests.getSimpleName().length();
        variants.add(Arguments.of(backends.get(turn % backends.size()), TLS_13));
        variants.add(Arguments.of(backends.get((turn + 1) % backends.size()), TLS_12));
        return variants;
    }
}
