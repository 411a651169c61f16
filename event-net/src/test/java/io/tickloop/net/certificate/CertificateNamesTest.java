package io.tickloop.net.certificate;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateNamesTest {
    private final CertificateNames names = new CertificateNames(
            List.of("one.test", "*.many.test", "*.test", "xn--bcher-kva.test", "127.0.0.9"),
            List.of("127.0.0.1", "0:0:0:0:0:0:0:1"));

    @ParameterizedTest
    @CsvSource({
        "one.test, true",
        "ONE.Test., true",
        "bücher.test, true",
        "a.many.test, true",
        "a.b.many.test, false",
        ".many.test, false",
        "many.test, false",
        "two.test, false",
        "127.0.0.1, true",
        "127.0.0.9, false",
        "::1, true",
        "[::1], true",
        "::2, false"
    })
    void aNameIsMatchedAsHttpsDoes(String name, boolean covered) {
        assertEquals(covered, names.covers(name));
    }
}
