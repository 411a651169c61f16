package io.tickloop.backend.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tickloop.backend.posix.PosixBackend;
import io.tickloop.spi.Backend;
import io.tickloop.spi.BackendProvider;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a native backend behaves under each way to start a JVM. The output is compared whole, so a warning fails. */
public abstract class LaunchCases {
    private static final String MODULE = "io.tickloop.backend.posix";
    private static final String WORKS = "available\nworks";

    private final BackendProvider provider;

    protected LaunchCases(BackendProvider provider) {
        this.provider = provider;
    }

    @Test
    void worksOnTheClassPath() throws Exception {
        assertEquals(WORKS, launch(ChildJvm.CLASS_PATH_FLAGS));
    }

    @Test
    void namesBothFlagsOnTheClassPath() throws Exception {
        assertEquals(lacking(ChildJvm.CLASS_PATH_FLAGS), launch(List.of()));
    }

    @Test
    void namesOnlyTheMissingFlag() throws Exception {
        List<String> access = ChildJvm.CLASS_PATH_FLAGS.subList(0, 1);
        List<String> export = ChildJvm.CLASS_PATH_FLAGS.subList(1, 3);
        assertEquals(lacking(export), launch(access));
        assertEquals(lacking(access), launch(export));
    }

    @Test
    void worksOnTheModulePath() throws Exception {
        assertEquals(WORKS, launch(onModulePath(ChildJvm.flagsFor(MODULE))));
    }

    @Test
    void namesTheModuleOnTheModulePath() throws Exception {
        assertEquals(lacking(ChildJvm.flagsFor(MODULE)), launch(onModulePath(List.of())));
    }

    @Test
    void namesAnotherArchitecture() throws Exception {
        assertEquals(refusal("needs x86-64 or AArch64, but this is riscv64"), launch(List.of("-Dos.arch=riscv64")));
    }

    private String launch(List<String> flags) throws Exception {
        return ChildJvm.run(flags, OpenByName.class, provider.name());
    }

    private static String lacking(List<String> flags) {
        return refusal("needs the JVM to be started with " + String.join(" ", flags));
    }

    private static String refusal(String reason) {
        return reason + "\nA native backend " + reason;
    }

    private List<String> onModulePath(List<String> flags) throws URISyntaxException {
        List<String> all = new ArrayList<>(flags);
        String path = String.join(
                File.pathSeparator, home(Backend.class), home(PosixBackend.class), home(provider.getClass()));
        all.addAll(List.of("--module-path", path, "--add-modules", "ALL-MODULE-PATH"));
        return all;
    }

    private static String home(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
