package io.tickloop.backend.posix;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeSupportTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Linux | amd64 |",
                "Linux | aarch64 |",
                "Linux | s390x | needs x86-64 or AArch64, but this is s390x",
                "Mac OS X | aarch64 | needs Linux, but this is Mac OS X",
                "Windows 11 | amd64 | needs Linux, but this is Windows 11"
            })
    void namesAnUnsupportedPlatform(String osName, String osArch, String reason) {
        assertEquals(Optional.ofNullable(reason), NativeSupport.whyUnsupported(osName, osArch));
    }
}
