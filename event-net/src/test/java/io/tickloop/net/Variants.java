package io.tickloop.net;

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

    /**
     * Each protocol on one backend, which differs from class to class. With the long tests, plain sockets run on
     * every backend. Without them, only the tests of TLS itself run on TLS 1.2 too.
     */
    static List<Arguments> of(TestInfo info) {
        Class<?> tests = info.getTestClass().orElseThrow();
        boolean java17 = Runtime.version().feature() == 17;
        List<String> backends = java17 ? List.of("nio") : Backends.all();
        List<Arguments> variants = new ArrayList<>();
        int turn = tests.getSimpleName().length();
        boolean brief = System.getProperty("excluded.tags", "").contains("long");
        boolean ofTls = TlsTest.class.isAssignableFrom(tests);
        if (!java17 && !ofTls) {
            List<String> plain = brief ? List.of(backends.get((turn + 2) % backends.size())) : backends;
            plain.forEach(backend -> variants.add(Arguments.of(backend, PLAIN)));
        }
        variants.add(Arguments.of(backends.get(turn % backends.size()), TLS_13));
        if (ofTls || !brief) {
            variants.add(Arguments.of(backends.get((turn + 1) % backends.size()), TLS_12));
        }
        return variants;
    }
}
