package io.tickloop.backend.posix;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells whether the native backends can work. It makes no restricted call, which would print a warning. */
public final class NativeSupport {
    private static volatile boolean linked;

    private NativeSupport() {}

    /**
     * Checks that libc can be linked, before any class that does so is used.
     *
     * @throws IOException if it cannot
     */
    public static void require() throws IOException {
        if (linked) {
            return;
        }
        Optional<String> objection = whyUnavailable();
        if (objection.isPresent()) {
            throw new IOException("A native backend " + objection.get());
        }
        requireSpareDescriptor();
        // The first use of this class links a function, while that descriptor is still spare.
        new Resources().release();
        linked = true;
    }

    /** The JVM needs a descriptor to find libc's functions, and if it has none it never tries again. */
    private static void requireSpareDescriptor() throws IOException {
        try {
            new FileInputStream("/dev/null").close();
        } catch (IOException refused) {
            throw new IOException("Cannot link libc without a spare descriptor: " + refused.getMessage(), refused);
        }
    }

    /** {@return why the native backends cannot work in this JVM and what would help, or nothing if they can} */
    public static Optional<String> whyUnavailable() {
        return whyUnsupported(System.getProperty("os.name"), System.getProperty("os.arch"))
                .or(NativeSupport::whyForbidden);
    }

    static Optional<String> whyUnsupported(String osName, String osArch) {
        if (!osName.equals("Linux")) {
            return Optional.of("needs Linux, but this is " + osName);
        }
        if (Architecture.named(osArch).isEmpty()) {
            return Optional.of("needs x86-64 or AArch64, but this is " + osArch);
        }
        return Optional.empty();
    }

    private static Optional<String> whyForbidden() {
        Module module = NativeSupport.class.getModule();
        String target = module.isNamed() ? module.getName() : "ALL-UNNAMED";
        List<String> missing = new ArrayList<>();
        if (!module.isNativeAccessEnabled()) {
            missing.add("--enable-native-access=" + target);
        }
        if (!Object.class.getModule().isExported("sun.nio.ch", module)) {
            missing.add("--add-exports java.base/sun.nio.ch=" + target);
        }
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("needs the JVM to be started with " + String.join(" ", missing));
    }
}
